"""Readers' opinions, visits, trails and subscriptions."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import sqlalchemy as sa

from crawler.addons.contexts.profiles.model import (
    Opinion,
    OpinionKind,
    Step,
    Subscription,
    Trail,
    Visit,
)
from crawler.addons.contexts.tables import (
    bookmarks,
    groups,
    opinions,
    subscriptions,
    trails,
    visits,
)
from crawler.catalog.schema import now

VISITS_KEPT = 5000
ONE_SITTING = timedelta(minutes=30)

_SUBSCRIPTIONS = sa.select(
    subscriptions.c.token, groups.c.owner, groups.c.id, subscriptions.c.created_at
).join_from(subscriptions, groups)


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
) -> list[Visit]:
    """Newest first."""
    chosen = sa.select(*visits.c["url", "title", "private", "at"]).filter_by(reader_id=reader_id)
    if url:
        chosen = chosen.where(visits.c.url == url)
    if since:
        chosen = chosen.where(visits.c.at >= since)
    return [
        Visit(*row) for row in connection.execute(chosen.order_by(visits.c.id.desc()).limit(limit))
    ]


def add_visit(
    connection: sa.Connection, reader_id: int, visit: Visit, trail_since: datetime
) -> None:
    """Loading the same page again is not another step of the trail."""
    since = max(visit.at - ONE_SITTING, trail_since)
    if any(
        last.url == visit.url for last in list_visits(connection, reader_id, since=since, limit=1)
    ):
        return
    connection.execute(visits.insert().values(reader_id=reader_id, **vars(visit)))
    own = sa.select(visits.c.id).filter_by(reader_id=reader_id).order_by(visits.c.id.desc())
    if oldest := connection.scalar(own.offset(VISITS_KEPT).limit(1)):
        connection.execute(
            visits.delete().filter_by(reader_id=reader_id).where(visits.c.id <= oldest)
        )


def list_trails(connection: sa.Connection, reader_id: int) -> list[Trail]:
    rows = connection.execute(trails.select().filter_by(reader_id=reader_id).order_by(-trails.c.id))
    return [Trail(r.id, r.name, tuple(Step(**step) for step in r.steps), r.saved_at) for r in rows]


def add_trail(connection: sa.Connection, reader_id: int, name: str, steps: Sequence[Step]) -> None:
    values = {"name": name, "steps": list(map(vars, steps)), "saved_at": now()}
    connection.execute(trails.insert().values(reader_id=reader_id, **values))


def delete_trail(connection: sa.Connection, reader_id: int, trail_id: int) -> None:
    connection.execute(trails.delete().filter_by(reader_id=reader_id, id=trail_id))


def list_subscriptions(connection: sa.Connection, reader_id: int) -> list[Subscription]:
    """An interest has several after others have joined it, so that no feed goes dead."""
    chosen = _SUBSCRIPTIONS.where(groups.c.owner == reader_id).order_by(subscriptions.c.created_at)
    return [Subscription(*row) for row in connection.execute(chosen)]


def find_subscription(connection: sa.Connection, token: str) -> Subscription | None:
    row = connection.execute(_SUBSCRIPTIONS.where(subscriptions.c.token == token)).first()
    return None if row is None else Subscription(*row)


def add_subscription(connection: sa.Connection, interest_id: int, token: str) -> None:
    values = {"token": token, "group_id": interest_id, "created_at": now()}
    connection.execute(subscriptions.insert().values(values))


def delete_subscriptions(connection: sa.Connection, interest_id: int) -> None:
    connection.execute(subscriptions.delete().filter_by(group_id=interest_id))


def delete_activity(connection: sa.Connection, reader_id: int) -> None:
    for table in (bookmarks, opinions, visits, trails):
        connection.execute(table.delete().filter_by(reader_id=reader_id))
