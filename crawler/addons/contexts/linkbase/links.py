"""A linkbase's links: storing them, finding them, and keeping those that are used."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from threading import Lock

import sqlalchemy as sa
from cachetools import LRUCache, cached

from crawler.addons.contexts.analysis.mining import MinedLink
from crawler.addons.contexts.analysis.terms import key_of, vocabulary
from crawler.addons.contexts.analysis.trie import PhraseTrie
from crawler.addons.contexts.linkbase.groups import expiry
from crawler.addons.contexts.linkbase.model import SHARED, Context, FiledLink
from crawler.addons.contexts.tables import groups, links, pages
from crawler.attributes.words import split_words, stem, stems
from crawler.catalog.conditions import MAX_QUERY_LENGTH
from crawler.catalog.schema import now
from crawler.errors import InputError

STRONG_LIFE = timedelta(days=90)
WEAK_LIFE = timedelta(days=30)
_TRIES_KEPT = 32
_SEARCHED_WORDS = 20


@dataclass(frozen=True)
class LinkQuery:
    """A link must meet every part that is given."""

    owners: Collection[int] = (SHARED,)
    contexts: Collection[int] | None = None
    words: str = ""
    phrase: str = ""


def write_links(
    connection: sa.Connection,
    page_id: int,
    mined: Sequence[MinedLink],
    keywords: Sequence[str],
    *,
    fade: bool,
) -> None:
    """A link that the page had before keeps its age and its uses."""
    own = links.c.page_id == page_id
    known = sa.select(links.c.phrase_key, links.c.url, links.c.id).where(own)
    old = {(key, url): link_id for key, url, link_id in connection.execute(known)}
    created_at = now()
    rows = [
        vars(link)
        | {
            "page_id": page_id,
            "phrase_key": key_of(link.phrase),
            "words": f" {key_of(' '.join([link.label, *keywords]))} ",
            "uses": 0,
            "created_at": created_at,
            "expires_at": expiry(_life(link.strong), 0) if fade else None,
        }
        for link in mined
        if old.pop((key_of(link.phrase), link.url), None) is None
    ]
    if old:
        connection.execute(links.delete().where(links.c.id.in_(old.values())))
    if rows:
        connection.execute(links.insert(), rows)


def find_links(
    connection: sa.Connection,
    query: LinkQuery,
    limit: int,
    offset: int = 0,
    *,
    newest_first: bool = False,
) -> list[FiledLink]:
    """The best first. A destination comes once in each context, under its best phrase.

    With `newest_first`, it comes as the link that first named it.
    """
    words = _searched_words(query.words)
    in_phrase = [(" " + links.c.phrase_key + " ").contains(f" {word} ") for word in words]
    best = (*(each.desc() for each in in_phrase), links.c.strong.desc(), links.c.uses.desc())
    first_named = sa.func.min(links.c.created_at).over(partition_by=links.c.url)
    newest = (first_named.desc(), links.c.created_at)
    source = pages.c.url.label("source_url"), pages.c.title.label("source_title")
    chosen = (
        sa.select(links, *source, pages.c.group_id, groups.c.size)
        .select_from(links.join(pages).join(groups))
        .where(*_conditions(query))
        .order_by(*(newest if newest_first else best), links.c.id)
    )

    def distinct(rows: sa.CursorResult[*tuple[object, ...]]) -> Iterator[FiledLink]:
        seen = set()
        for row in rows:
            context = row.group_id if row.size > 1 else None
            if (key := (row.url, None if query.contexts else context)) not in seen:
                seen.add(key)
                yield FiledLink(**row._mapping, context=context)

    with connection.execute(chosen.execution_options(yield_per=200)) as rows:
        return list(islice(distinct(rows), offset, offset + limit))


def destinations(connection: sa.Connection, query: LinkQuery) -> set[str]:
    return set(connection.scalars(sa.select(links.c.url).join(pages).where(*_conditions(query))))


def use_links(connection: sa.Connection, query: LinkQuery) -> None:
    """Count a use of each matching link, and put off its expiry."""
    chosen = sa.select(links.c.id, links.c.strong, links.c.uses).join(pages)
    for link in connection.execute(chosen.where(*_conditions(query))).all():
        renewed = {"uses": link.uses + 1, "expires_at": expiry(_life(link.strong), link.uses + 1)}
        connection.execute(links.update().where(links.c.id == link.id), renewed)


@cached(LRUCache(_TRIES_KEPT), key=lambda _, context: context.stamp, lock=Lock())
def trie_of(connection: sa.Connection, context: Context) -> PhraseTrie:
    """Built once, and again only when the context's links have changed."""
    own = sa.select(links.c.phrase_key, links.c.url).join(pages)
    return PhraseTrie(connection.execute(own.where(pages.c.group_id == context.id)).all())


def _conditions(query: LinkQuery) -> Iterator[sa.ColumnElement[bool]]:
    yield pages.c.owner.in_(query.owners)
    if query.contexts is not None:
        yield pages.c.group_id.in_(query.contexts)
    if query.phrase:
        yield links.c.phrase_key == key_of(query.phrase)
    if query.words.strip():
        wanted = [links.c.words.contains(f" {word} ") for word in _searched_words(query.words)]
        yield from wanted or [sa.false()]


def _searched_words(text: str) -> list[str]:
    """The stems hold only letters and digits, so none acts as a LIKE pattern."""
    if len(text) > MAX_QUERY_LENGTH:
        raise InputError(f"A search can be at most {MAX_QUERY_LENGTH:,} characters long.")
    telling = [stem(word) for word in split_words(text) if word not in vocabulary().stop]
    return list(dict.fromkeys(telling or stems(text)))[:_SEARCHED_WORDS]


def _life(strong: bool) -> timedelta:
    return STRONG_LIFE if strong else WEAK_LIFE
