"""Looking into the shared linkbase."""

from typing import Any

from crawler.addons.contexts.analysis.terms import read_terms
from crawler.addons.contexts.linkbase import filing, links
from crawler.addons.contexts.linkbase.groups import StoredGroups
from crawler.addons.contexts.linkbase.links import LinkQuery
from crawler.addons.contexts.linkbase.model import SHARED, Context, ContextRow, FiledLink, FiledPage
from crawler.catalog.store import Catalog


def list_contexts(catalog: Catalog, limit: int, offset: int = 0) -> list[Context]:
    """The largest first."""
    with catalog.reading() as connection:
        return StoredGroups(connection, SHARED).contexts(limit, offset)


def get_context(catalog: Catalog, context_id: int, pages: int) -> tuple[Context, list[FiledPage]]:
    with catalog.reading() as connection:
        context = StoredGroups(connection, SHARED).context(context_id)
        return context, filing.pages_of(connection, context.id, pages)


def context_of_text(catalog: Catalog, title: str, text: str) -> Context | None:
    terms = read_terms(title, text)
    with catalog.reading() as connection:
        return StoredGroups(connection, SHARED).matching(filing.weigh(connection, terms).vector)


def search_links(
    catalog: Catalog, words: str, context_id: int | None, phrase: str, limit: int, offset: int = 0
) -> list[FiledLink]:
    with catalog.reading() as connection:
        stored = StoredGroups(connection, SHARED)
        within = None if context_id is None else [stored.context(context_id).id]
        query = LinkQuery(contexts=within, words=words, phrase=phrase)
        return links.find_links(connection, query, limit, offset)


def context_row(context: Context) -> dict[str, Any]:
    return ContextRow.of(context).row()
