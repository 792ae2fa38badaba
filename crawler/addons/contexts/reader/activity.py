"""Storing readers' opinions, visits and bookmarks."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import unquote

import sqlalchemy as sa

from crawler.addons.contexts.reader.model import (
    Bookmark,
    Opinion,
    OpinionKind,
    PageVisit,
    Recommendation,
)
from crawler.addons.contexts.tables import bookmarks, opinions, pages, readers, visits
from crawler.catalog.store import insert
from crawler.text import fold

VISITS_KEPT = 5000
ONE_SITTING = timedelta(minutes=30)


def list_opinions(connection: sa.Connection, reader_id: int, **having: str) -> list[Opinion]:
    chosen = sa.select(*opinions.c["url", "kind", "value", "private", "at"])
    chosen = chosen.filter_by(reader_id=reader_id, **having).order_by(opinions.c.at)
    return [Opinion(*row) for row in connection.execute(chosen)]


def put_opinion(connection: sa.Connection, reader_id: int, opinion: Opinion) -> None:
    delete_opinion(connection, reader_id, opinion.url, opinion.kind)
    connection.execute(opinions.insert().values(reader_id=reader_id, **vars(opinion)))


def delete_opinion(connection: sa.Connection, reader_id: int, url: str, kind: OpinionKind) -> None:
    connection.execute(opinions.delete().filter_by(reader_id=reader_id, url=url, kind=kind))


def list_visits(
    connection: sa.Connection,
    reader_id: int,
    *,
    url: str | None = None,
    since: datetime | None = None,
    limit: int | None = None,
) -> list[PageVisit]:
    """Newest first."""
    chosen = sa.select(*visits.c["url", "title", "private", "at"]).filter_by(reader_id=reader_id)
    if url:
        chosen = chosen.where(visits.c.url == url)
    if since:
        chosen = chosen.where(visits.c.at >= since)
    return [
        PageVisit(*row)
        for row in connection.execute(chosen.order_by(visits.c.id.desc()).limit(limit))
    ]


def add_visit(
    connection: sa.Connection, reader_id: int, visit: PageVisit, trail_since: datetime
) -> None:
    """Loading the same page again is not another step of the trail."""
    since = max(visit.at - ONE_SITTING, trail_since)
    latest = list_visits(connection, reader_id, since=since, limit=1)
    if latest and latest[0].url == visit.url:
        return
    connection.execute(visits.insert().values(reader_id=reader_id, **vars(visit)))
    own = sa.select(visits.c.id).filter_by(reader_id=reader_id).order_by(visits.c.id.desc())
    if oldest := connection.scalar(own.offset(VISITS_KEPT).limit(1)):
        connection.execute(
            visits.delete().filter_by(reader_id=reader_id).where(visits.c.id <= oldest)
        )


def get_bookmark(connection: sa.Connection, reader_id: int, url: str) -> Bookmark | None:
    row = connection.execute(bookmarks.select().filter_by(reader_id=reader_id, url=url)).first()
    return None if row is None else _bookmark(row)


def bookmarks_of_page(connection: sa.Connection, reader_id: int, url: str) -> list[Bookmark]:
    """That of the whole page first, and then those of places on it."""
    chosen = bookmarks.select().filter_by(reader_id=reader_id, page_url=url)
    return sorted(map(_bookmark, connection.execute(chosen)), key=lambda mark: mark.url)


def list_bookmarks(
    connection: sa.Connection,
    reader_id: int,
    words: Sequence[str] = (),
    limit: int | None = None,
    offset: int = 0,
) -> list[Bookmark]:
    """Newest first."""
    chosen = bookmarks.select().filter_by(reader_id=reader_id)
    chosen = chosen.order_by(bookmarks.c.created_at.desc(), bookmarks.c.url)
    if not words:
        return list(map(_bookmark, connection.execute(chosen.limit(limit).offset(offset))))
    # Not in SQL, since SQLite knows the case of ASCII letters alone.
    wanted, marks = list(map(fold, words)), map(_bookmark, connection.execute(chosen).all())
    found = [mark for mark in marks if all(map(_searched_text(mark).__contains__, wanted))]
    return found[offset:][:limit]


def bookmarked_urls(connection: sa.Connection, reader_id: int, **having: bool) -> set[str]:
    return set(
        connection.scalars(sa.select(bookmarks.c.url).filter_by(reader_id=reader_id, **having))
    )


def next_unread(connection: sa.Connection) -> tuple[int, str] | None:
    """A reader's ID and a page's URL, at random, so that one large import holds up no other."""
    unread = sa.select(bookmarks.c.reader_id, bookmarks.c.page_url).where(bookmarks.c.unread)
    row = connection.execute(unread.order_by(sa.func.random()).limit(1)).first()
    return None if row is None else (row.reader_id, row.page_url)


def put_bookmarks(connection: sa.Connection, reader_id: int, marks: Sequence[Bookmark]) -> None:
    """A reader has one bookmark for a URL, so a second takes the place of the first."""
    added = insert(connection, bookmarks)
    fresh = {name: added.excluded[name] for name in Bookmark.__dataclass_fields__}
    put = added.on_conflict_do_update(index_elements=["reader_id", "url"], set_=fresh)
    if marks:
        connection.execute(
            put, [vars(m) | {"reader_id": reader_id, "page_url": m.page_url} for m in marks]
        )


def delete_bookmark(connection: sa.Connection, reader_id: int, url: str) -> None:
    connection.execute(bookmarks.delete().filter_by(reader_id=reader_id, url=url))


def recommendations(
    connection: sa.Connection, reader_id: int, group_ids: Collection[int], limit: int
) -> list[Recommendation]:
    """Other readers' public bookmarks of the pages in some shared groups, newest first."""
    chosen = (
        sa.select(bookmarks.c.url, bookmarks.c.title, bookmarks.c.public_comment, readers.c.name)
        .join_from(bookmarks, readers)
        .where(bookmarks.c.public, bookmarks.c.reader_id != reader_id)
        .where(
            bookmarks.c.page_url.in_(sa.select(pages.c.url).where(pages.c.group_id.in_(group_ids)))
        )
        .order_by(bookmarks.c.created_at.desc())
    )
    return [Recommendation(*row) for row in connection.execute(chosen.limit(limit))]


def _searched_text(mark: Bookmark) -> str:
    comments = (mark.private_comment, mark.public_comment)
    parts = (mark.url, unquote(mark.url), mark.title, mark.category, *comments, *mark.keywords)
    return fold(" ".join(parts))


def _bookmark(row: sa.Row[Any]) -> Bookmark:
    values = {name: getattr(row, name) for name in Bookmark.__dataclass_fields__}
    return replace(Bookmark(**values), keywords=tuple(row.keywords))
