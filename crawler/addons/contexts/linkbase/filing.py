"""Putting pages into a linkbase, and taking them out. A page's links go wherever it goes."""

from collections.abc import Iterable, Sequence
from typing import Any
from uuid import uuid4

import sqlalchemy as sa

from crawler.addons.contexts.analysis.clustering import STREAMED, Group, place, revised_centroid
from crawler.addons.contexts.analysis.mining import MinedPage
from crawler.addons.contexts.analysis.terms import (
    Vector,
    WeightedTerms,
    emphasised,
    keywords_of,
    tf_idf,
)
from crawler.addons.contexts.linkbase.groups import StoredGroups
from crawler.addons.contexts.linkbase.links import write_links
from crawler.addons.contexts.linkbase.model import SHARED, FiledPage
from crawler.addons.contexts.tables import bookmarks, groups, links, pages, term_counts
from crawler.catalog.schema import now
from crawler.catalog.store import insert, lock

_EVERY_PAGE = ""  # the term that counts the pages themselves
_SAME_SUBJECT = 0.3  # the cosine above which a changed page stays in its context
_FADED_AT_ONCE = 200

PageRow = sa.Row[*tuple[Any, ...]]


def lock_linkbases(connection: sa.Connection) -> None:
    """Every change reads the linkbase before it writes, so writers must take turns."""
    lock(connection, "linkbases")


def weigh(connection: sa.Connection, terms: WeightedTerms) -> Group:
    """A page as a group of one. Only shared pages count towards a term's frequency."""
    wanted = term_counts.c.term.in_([_EVERY_PAGE, *terms.weights])
    counts = {term: n + 1 for term, n in connection.execute(term_counts.select().where(wanted))}
    vector = tf_idf(terms.weights, counts, counts.get(_EVERY_PAGE, 1))
    return Group(vector, 1, keywords_of(vector, terms.spellings.values()))


def find_page(connection: sa.Connection, owner: int, url: str) -> PageRow | None:
    chosen = pages.select().where(pages.c.owner == owner, pages.c.url == url)
    return connection.execute(chosen).first()


def pages_of(connection: sa.Connection, group_id: int, limit: int | None) -> list[FiledPage]:
    chosen = sa.select(pages.c.url, pages.c.title).where(pages.c.group_id == group_id)
    return [FiledPage(*row) for row in connection.execute(chosen.order_by(pages.c.id).limit(limit))]


def file_page(connection: sa.Connection, owner: int, mined: MinedPage) -> None:
    """A page that has not changed is left as it is, so its faded links stay faded."""
    lock_linkbases(connection)
    old = find_page(connection, owner, mined.url)
    if old and old.digest == mined.digest:
        return
    page = weigh(connection, mined.terms)
    values = {"title": mined.title, "digest": mined.digest}
    cosine = sum(w * old.vector.get(term, 0) for term, w in page.vector.items()) if old else 0
    if old and (owner != SHARED or cosine > _SAME_SUBJECT):
        page_id = old.id
        _revise(connection, old, page)
        connection.execute(pages.update().where(pages.c.id == page_id), values)
    else:
        if old:
            _remove(connection, old)
        group_id = place(StoredGroups(connection, owner), page, STREAMED)
        values |= {"url": mined.url}
        added = pages.insert().values(
            owner=owner,
            group_id=group_id,
            vouches=bool(old and old.vouches),
            keywords=page.keywords,
            vector=page.vector,
            **values,
        )
        page_id = connection.execute(added.returning(pages.c.id)).scalar_one()
        _count(connection, owner, page.vector, +1)
    write_links(connection, page_id, mined.links, page.keywords, fade=owner == SHARED)


def vouch(connection: sa.Connection, owner: int, url: str, vouches: bool = True) -> None:
    """Say whether a crawl, or the reader who owns the page, wants it in the shared linkbase."""
    one = pages.update().where(pages.c.owner == owner, pages.c.url == url)
    connection.execute(one.values(vouches=vouches))


def withdraw(connection: sa.Connection, url: str) -> None:
    """Take a page out of the shared linkbase, unless someone still vouches for it."""
    if not connection.scalar(sa.select(sa.exists().where(pages.c.url == url, pages.c.vouches))):
        remove_page(connection, SHARED, url)


def remove_page(connection: sa.Connection, owner: int, url: str) -> None:
    lock_linkbases(connection)
    if old := find_page(connection, owner, url):
        _remove(connection, old)


def remove_linkbase(connection: sa.Connection, owner: int) -> None:
    """A reader's own, and what only they had brought to the shared one."""
    lock_linkbases(connection)
    shared = sa.select(pages.c.url).where(pages.c.owner == owner, pages.c.vouches)
    urls = connection.scalars(shared).all()
    connection.execute(groups.delete().where(groups.c.owner == owner))
    for url in urls:
        withdraw(connection, url)


def set_keywords(connection: sa.Connection, old: PageRow, keywords: Sequence[str]) -> None:
    """A reader's own keywords for a page overrule those that were read from it."""
    if list(keywords) != old.keywords:
        vector = emphasised(old.vector, keywords, instead_of=old.keywords)
        _revise(connection, old, Group(vector, 1, tuple(keywords)))


def fade(connection: sa.Connection) -> None:
    """Delete expired shared links and contexts. A reader's own never expire."""
    lock_linkbases(connection)
    faded = links.c.expires_at < now()
    thinned = sa.select(pages.c.group_id).join(links).where(faded)
    restamped = groups.update().where(groups.c.id.in_(thinned))
    connection.execute(restamped.values(stamp=groups.c.id.cast(sa.Text) + uuid4().hex))
    connection.execute(links.delete().where(faded))
    recommended = sa.exists().where(
        pages.c.group_id == groups.c.id, bookmarks.c.page_url == pages.c.url, bookmarks.c.public
    )
    unused = sa.select(groups.c.id).where(groups.c.expires_at < now(), ~recommended)
    for group_id in connection.scalars(unused.limit(_FADED_AT_ONCE)).all():
        vectors = sa.select(pages.c.vector).where(pages.c.group_id == group_id)
        for vector in connection.scalars(vectors).all():
            _count(connection, SHARED, vector, -1)
        StoredGroups(connection, SHARED).delete(group_id)


def _revise(connection: sa.Connection, old: PageRow, page: Group) -> None:
    stored = StoredGroups(connection, old.owner)
    stored.replace(old.group_id, revised_centroid(stored.get(old.group_id), old.vector, page))
    revised = pages.update().where(pages.c.id == old.id)
    connection.execute(revised.values(vector=page.vector, keywords=page.keywords))
    _count(connection, old.owner, old.vector, -1)
    _count(connection, old.owner, page.vector, +1)


def _remove(connection: sa.Connection, old: PageRow) -> None:
    stored = StoredGroups(connection, old.owner)
    stored.replace(old.group_id, revised_centroid(stored.get(old.group_id), old.vector, None))
    connection.execute(pages.delete().where(pages.c.id == old.id))
    stored.delete_if_idle(old.group_id)
    _count(connection, old.owner, old.vector, -1)


def _count(connection: sa.Connection, owner: int, vector: Vector, change: int) -> None:
    if owner != SHARED:
        return
    terms: Iterable[str] = [_EVERY_PAGE, *vector]
    counted = insert(connection, term_counts).on_conflict_do_update(
        index_elements=["term"], set_={"pages": term_counts.c.pages + change}
    )
    connection.execute(counted, [{"term": term, "pages": change} for term in terms])
    if change < 0:
        unheld = term_counts.c.term.in_(terms) & (term_counts.c.pages <= 0)
        connection.execute(term_counts.delete().where(unheld))
