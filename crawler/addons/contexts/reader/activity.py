"""Readers' opinions and visits."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from crawler.addons.contexts.reader.model import Opinion, OpinionKind, PageVisit
from crawler.addons.contexts.tables import opinions, visits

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
