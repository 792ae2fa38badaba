"""Opening a page with its links in context, following one of them, and searching."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from crawler.addons.contexts.analysis.clustering import Group, mean_centroid
from crawler.addons.contexts.analysis.display import Display, LinkTargets, display
from crawler.addons.contexts.analysis.mining import MinedPage, mine
from crawler.addons.contexts.linkbase import filing, links
from crawler.addons.contexts.linkbase.groups import StoredGroups
from crawler.addons.contexts.linkbase.links import LinkQuery
from crawler.addons.contexts.linkbase.model import SHARED, Context, FiledLink
from crawler.addons.contexts.reader import activity
from crawler.addons.contexts.reader.fetcher import ReaderFetcher
from crawler.addons.contexts.reader.forms import FormOffer, forms_for, offer
from crawler.addons.contexts.reader.liking import liking, sync_linkbases
from crawler.addons.contexts.reader.model import OpinionKind, PageVisit, Reader, Recommendation
from crawler.catalog.model import Entry, Query
from crawler.catalog.store import Catalog
from crawler.errors import NotFoundError
from crawler.operations.catalog import search_forms

_FORMS = 6
_LINKS = 30
_RECOMMENDATIONS = 5


@dataclass(frozen=True)
class Placement:
    """A page's context in the shared linkbase, and its interest in the reader's own."""

    context: Context | None
    interest: Context | None

    @property
    def both(self) -> list[Context]:
        return [each for each in (self.context, self.interest) if each]

    @property
    def ids(self) -> list[int]:
        return [each.id for each in self.both]


@dataclass(frozen=True)
class OpenPage:
    url: str
    title: str
    display: Display
    placement: Placement
    forms: list[Entry]
    recommendations: list[Recommendation]
    rating: int | None
    bookmarked: bool


@dataclass(frozen=True)
class Destinations:
    links: list[FiledLink]
    forms: list[FormOffer]
    ratings: dict[str, int]


def open_page(
    fetcher: ReaderFetcher,
    reader: Reader,
    address: str,
    addresses: Callable[[str, Placement], LinkTargets],
) -> OpenPage:
    """`addresses` says where the links of the page at a URL are to lead."""
    content = fetcher.page(reader.id, address)
    mined = mine(content)
    with fetcher.catalog.writing() as connection:
        filing.fade(connection)
        page, placement = _visit(connection, reader, mined)
    with fetcher.catalog.reading() as connection:
        tries = [links.trie_of(connection, each) for each in placement.both]
        ratings = opinions_by_url(connection, reader, "rating")
        bookmarked = activity.get_bookmark(connection, reader.id, mined.url) is not None
        recommended = activity.recommendations(
            connection, reader.id, placement.ids, _RECOMMENDATIONS
        )
    return OpenPage(
        url=mined.url,
        title=mined.title,
        display=display(content.page, tries, ratings, addresses(mined.url, placement)),
        placement=placement,
        forms=forms_for(fetcher.catalog, _subject(placement.both, page), placement.ids, _FORMS),
        recommendations=[each for each in recommended if each.url != mined.url],
        rating=ratings.get(mined.url),
        bookmarked=bookmarked,
    )


def find_placement(
    catalog: Catalog, reader: Reader, context_id: int | None, interest_id: int | None
) -> Placement:
    """What has gone since the page was opened, or is another reader's, is left out."""
    found: list[Context | None] = [None, None]
    with catalog.reading() as connection:
        for place, (owner, group_id) in enumerate(((SHARED, context_id), (reader.id, interest_id))):
            with suppress(NotFoundError):
                found[place] = StoredGroups(connection, owner).context(group_id or 0)
    return Placement(*found)


def follow_phrase(
    catalog: Catalog, reader: Reader, phrase: str, placement: Placement
) -> Destinations:
    """Where a phrase leads from one page's contexts. It counts as a use of the shared links."""
    with catalog.writing() as connection:
        if not reader.private:
            filing.lock_linkbases(connection)
            links.use_links(connection, LinkQuery((SHARED,), placement.ids, phrase=phrase))
        query = LinkQuery((SHARED, reader.id), placement.ids, phrase=phrase)
        found = links.find_links(connection, query, _LINKS)
        ratings = opinions_by_url(connection, reader, "rating")
    forms = forms_for(catalog, _subject(placement.both), placement.ids, _FORMS)
    return Destinations(found, [offer(entry, phrase) for entry in forms], ratings)


def links_on(catalog: Catalog, reader: Reader, page: OpenPage) -> dict[str, list[FiledLink]]:
    """Where each linked phrase of a page leads. None of them counts as followed."""
    query = LinkQuery((SHARED, reader.id), page.placement.ids)
    with catalog.reading() as connection:
        return {
            phrase: links.find_links(connection, replace(query, phrase=phrase), _LINKS)
            for phrase in page.display.phrases
        }


def search(catalog: Catalog, reader: Reader, words: str) -> tuple[Destinations, dict[str, int]]:
    """Links and forms for some keywords, and what the reader has said of their use.

    Those that they found useful come first, and those that they did not come last.
    """
    with catalog.reading() as connection:
        found = links.find_links(connection, LinkQuery((SHARED, reader.id), words=words), _LINKS)
        ratings = opinions_by_url(connection, reader, "rating")
        relevance = opinions_by_url(connection, reader, "relevance")
    once = {link.url: next(each for each in found if each.url == link.url) for link in found}
    found = sorted(once.values(), key=lambda link: -relevance.get(link.url, 0.5))
    forms = search_forms(catalog, Query(words), _FORMS).entries
    return Destinations(found, [offer(entry, words) for entry in forms], ratings), relevance


def opinions_by_url(connection: Connection, reader: Reader, kind: OpinionKind) -> dict[str, int]:
    return {
        each.url: each.value for each in activity.list_opinions(connection, reader.id, kind=kind)
    }


def _visit(connection: Connection, reader: Reader, mined: MinedPage) -> tuple[Group, Placement]:
    visit = PageVisit(mined.url, mined.title, reader.private)
    activity.add_visit(connection, reader.id, visit, reader.trail_since)
    if liking(connection, reader, mined.url) != "no":
        sync_linkbases(connection, reader, mined.url, mined)
    page = filing.weigh(connection, mined.terms)
    shared, own = StoredGroups(connection, SHARED), StoredGroups(connection, reader.id)
    placement = Placement(
        shared.matching(page.vector, mined.url), own.matching(page.vector, mined.url)
    )
    if placement.interest:
        own.use(placement.interest.id)
    if placement.context and not reader.private:
        shared.use(placement.context.id)
    return page, placement


def _subject(contexts: Sequence[Context], *pages: Group) -> Group:
    return mean_centroid([*(Group(each.vector, 1, each.keywords) for each in contexts), *pages])
