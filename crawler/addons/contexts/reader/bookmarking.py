"""Making, editing and importing bookmarks."""

from contextlib import suppress
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from crawler.addons.contexts.analysis.content import MAX_TITLE
from crawler.addons.contexts.analysis.mining import MAX_URL, MinedPage, mine
from crawler.addons.contexts.linkbase import filing
from crawler.addons.contexts.reader import accounts, activity
from crawler.addons.contexts.reader.fetcher import ReaderFetcher, web_address
from crawler.addons.contexts.reader.liking import sync_linkbases, try_to_mine
from crawler.addons.contexts.reader.model import Bookmark, Reader
from crawler.addons.contexts.tables import readers
from crawler.catalog.store import Catalog
from crawler.errors import FetchError, InputError
from crawler.seeding.bookmarks import fragment_of, is_bookmarks, read_bookmarks
from crawler.seeding.seed_lists import Seed

MAX_BOOKMARKS = 20_000
MAX_COMMENT = 2000
MAX_KEYWORDS = 50
_LONGEST_KEYWORD = 100
_SEARCHED_WORDS = 20


@dataclass(frozen=True)
class Imported:
    """What became of each web address in a file."""

    added: int
    known: int
    repeats: int
    too_long: int


def bookmark_to_edit(fetcher: ReaderFetcher, reader: Reader, url: str) -> tuple[Bookmark, bool]:
    """The reader's bookmark of a page, or else a draft; and whether it is stored."""
    draft = Bookmark(_address(url))
    with fetcher.catalog.reading() as connection:
        if stored := activity.get_bookmark(connection, reader.id, draft.url):
            return stored, True
    mined = try_to_mine(fetcher, reader, draft.page_url)
    with fetcher.catalog.reading() as connection:
        return _completed(connection, draft, mined), False


def save_bookmark(fetcher: ReaderFetcher, reader: Reader, bookmark: Bookmark) -> Bookmark:
    """Gives it as stored. One that is saved in private mode is private, whatever it asks."""
    _check_lengths(bookmark)
    url, public = _address(bookmark.url), bookmark.public and not reader.private
    mined = try_to_mine(fetcher, reader, web_address(url))
    with fetcher.catalog.writing() as connection:
        filing.lock_linkbases(connection)
        if old := activity.get_bookmark(connection, reader.id, url):
            bookmark = replace(bookmark, created_at=old.created_at)
        else:
            _check_room(len(activity.bookmarked_urls(connection, reader.id)) + 1)
        bookmark = _completed(connection, replace(bookmark, url=url, public=public), mined)
        activity.put_bookmarks(connection, reader.id, [bookmark])
        sync_linkbases(connection, reader, bookmark.page_url, mined)
        return activity.get_bookmark(connection, reader.id, url) or bookmark


def remove_bookmark(catalog: Catalog, reader: Reader, url: str) -> None:
    url = _address(url)
    with catalog.writing() as connection:
        filing.lock_linkbases(connection)
        activity.delete_bookmark(connection, reader.id, url)
        sync_linkbases(connection, reader, web_address(url), None)


def find_bookmarks(
    catalog: Catalog, reader: Reader, words: str, limit: int, offset: int = 0
) -> list[Bookmark]:
    wanted = words[:1000].replace("\0", " ").split()[:_SEARCHED_WORDS]
    with catalog.reading() as connection:
        return activity.list_bookmarks(connection, reader.id, wanted, limit, offset)


def count_unread(catalog: Catalog, reader: Reader) -> int:
    """The imported bookmarks whose pages are still to be read."""
    with catalog.reading() as connection:
        return len(activity.bookmarked_urls(connection, reader.id, unread=True))


def import_bookmarks(catalog: Catalog, reader: Reader, text: str) -> Imported:
    """Add a browser's export, all private."""
    exported = read_bookmarks(text) if is_bookmarks(text) else []
    found: dict[str, Bookmark] = {}
    too_long = 0
    for each in exported:
        try:
            url = _address(f"{each.url}#{each.fragment}")
        except InputError:
            too_long += 1
            continue
        category = " / ".join(each.folders)[-MAX_TITLE:]
        found.setdefault(url, Bookmark(url, each.title[:MAX_TITLE], (), category, unread=True))
    if not found:
        raise InputError("That file has no bookmarks. Export them from a browser, as HTML or JSON.")
    with catalog.writing() as connection:
        known = activity.bookmarked_urls(connection, reader.id)
        new = [bookmark for url, bookmark in found.items() if url not in known]
        _check_room(len(known) + len(new))
        activity.put_bookmarks(connection, reader.id, new)
    repeats = len(exported) - too_long - len(found)
    return Imported(len(new), len(found) - len(new), repeats, too_long)


def read_next_import(fetcher: ReaderFetcher) -> bool:
    """Fetch one imported bookmark's page into its reader's profile. False if none is left."""
    with fetcher.catalog.reading() as connection:
        if not (unread := activity.next_unread(connection)):
            return False
    reader_id, url = unread
    mined = None
    try:
        with suppress(FetchError, InputError):
            mined = replace(mine(fetcher.fetch(Seed(url))), url=url)
    finally:  # marked as read whatever went wrong, so that it is not fetched for ever
        _mark_read(fetcher.catalog, reader_id, url, mined)
    return True


def _mark_read(catalog: Catalog, reader_id: int, url: str, mined: MinedPage | None) -> None:
    with catalog.writing() as connection:
        filing.lock_linkbases(connection)
        reader = accounts.find_reader(connection, readers.c.id == reader_id)
        if reader and (marks := activity.bookmarks_of_page(connection, reader_id, url)):
            read = [_completed(connection, replace(each, unread=False), mined) for each in marks]
            activity.put_bookmarks(connection, reader_id, read)
            sync_linkbases(connection, replace(reader, private=True), url, mined)


def _address(text: str) -> str:
    """Unlike a page's address, a bookmark's keeps its fragment."""
    url = "#".join(filter(None, (web_address(text), fragment_of(text))))
    if len(url) > MAX_URL:
        raise InputError(f"An address can be at most {MAX_URL:,} characters long.")
    return url


def _completed(connection: Connection, bookmark: Bookmark, mined: MinedPage | None) -> Bookmark:
    """What the reader left empty is taken from the page."""
    if mined is None:
        return bookmark
    keywords = bookmark.keywords or filing.weigh(connection, mined.terms).keywords
    return replace(bookmark, title=bookmark.title or mined.title, keywords=keywords)


def _check_lengths(bookmark: Bookmark) -> None:
    for what, length, most in (
        ("characters in its title", len(bookmark.title), MAX_TITLE),
        ("characters in its category", len(bookmark.category), MAX_TITLE),
        ("characters in a comment", len(bookmark.private_comment), MAX_COMMENT),
        ("characters in a comment", len(bookmark.public_comment), MAX_COMMENT),
        ("keywords", len(bookmark.keywords), MAX_KEYWORDS),
        ("characters in a keyword", max(map(len, bookmark.keywords), default=0), _LONGEST_KEYWORD),
    ):
        if length > most:
            raise InputError(f"A bookmark can have at most {most:,} {what}.")


def _check_room(number: int) -> None:
    if number > MAX_BOOKMARKS:
        raise InputError(f"A reader can have at most {MAX_BOOKMARKS:,} bookmarks.")
