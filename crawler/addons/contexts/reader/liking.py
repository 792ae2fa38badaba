"""Which pages a reader is taken to like, and who else may learn of it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection

from crawler.addons.contexts.analysis.mining import MinedPage, mine
from crawler.addons.contexts.linkbase import filing
from crawler.addons.contexts.linkbase.model import SHARED
from crawler.addons.contexts.reader import activity
from crawler.addons.contexts.reader.fetcher import ReaderFetcher, web_address
from crawler.addons.contexts.reader.model import Opinion, OpinionKind, PageVisit, Reader
from crawler.catalog.store import Catalog
from crawler.errors import FetchError, InputError

Liking = Literal["no", "privately", "publicly"]

_VALUES = {"rating": range(1, 6), "relevance": range(2)}
_FOR = {"rating": (4, 5), "relevance": (1,)}
_AGAINST = {"rating": (1, 2), "relevance": (0,)}


def give_opinion(
    fetcher: ReaderFetcher, reader: Reader, url: str, kind: OpinionKind, value: int | None
) -> None:
    """Rate a page, or say whether a search's result was useful. None takes it back."""
    if value is not None and value not in _VALUES[kind]:
        raise InputError(f"A {kind} is from {_VALUES[kind][0]} to {_VALUES[kind][-1]}.")
    url = web_address(url)
    mined = try_to_mine(fetcher, reader, url) if value in _FOR[kind] else None
    with fetcher.catalog.writing() as connection:
        filing.lock_linkbases(connection)
        if value is None:
            activity.delete_opinion(connection, reader.id, url, kind)
        else:
            activity.put_opinion(connection, reader.id, Opinion(url, kind, value, reader.private))
        sync_linkbases(connection, reader, url, mined)


def list_ratings(catalog: Catalog, reader: Reader) -> list[Opinion]:
    """Newest first."""
    with catalog.reading() as connection:
        return activity.list_opinions(connection, reader.id, kind="rating")[::-1]


def try_to_mine(fetcher: ReaderFetcher, reader: Reader, url: str) -> MinedPage | None:
    """None for what cannot be read, such as a PDF file, which can still be liked."""
    with suppress(FetchError):
        return replace(mine(fetcher.page(reader.id, url)), url=url)
    return None


def liking(connection: Connection, reader: Reader, url: str) -> Liking:
    """A liking is public only if its public signs alone suffice: private ones never count."""
    opinions = activity.list_opinions(connection, reader.id, url=url)
    signs = [not each.private for each in opinions if each.value in _FOR[each.kind]]
    if bookmarks := activity.bookmarks_of_page(connection, reader.id, url):
        signs += (bookmark.public for bookmark in bookmarks)
    elif not any(each.value in _AGAINST[each.kind] for each in opinions):
        visits = activity.list_visits(connection, reader.id, url=url)
        if _sittings(visits) >= reader.repeat_visits:
            signs.append(_sittings(v for v in visits if not v.private) >= reader.repeat_visits)
    return "publicly" if any(signs) else "privately" if signs else "no"


def sync_linkbases(
    connection: Connection, reader: Reader, url: str, mined: MinedPage | None
) -> None:
    """Bring both linkbases into line with what the reader now thinks of a page."""
    liked = liking(connection, reader, url)
    if liked == "no":
        filing.remove_page(connection, reader.id, url)
    elif mined:
        filing.file_page(connection, reader.id, mined)
    own = filing.find_page(connection, reader.id, url)
    bookmarks = activity.bookmarks_of_page(connection, reader.id, url)
    if own and (keywords := list(dict.fromkeys(w for each in bookmarks for w in each.keywords))):
        filing.set_keywords(connection, own, keywords)
    if liked != "publicly":
        filing.vouch(connection, reader.id, url, False)
        filing.withdraw(connection, url)
    elif mined and not (reader.private or mined.noindex):
        filing.file_page(connection, SHARED, mined)
        filing.vouch(connection, reader.id, url)


def _sittings(visits: Iterable[PageVisit]) -> int:
    """Visits close together count as one, so that pressing Back shows no liking."""
    counted: list[datetime] = []
    for moment in sorted(visit.at for visit in visits):
        if not counted or moment - counted[-1] >= activity.ONE_SITTING:
            counted.append(moment)
    return len(counted)
