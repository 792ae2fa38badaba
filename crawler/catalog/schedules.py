"""Stored schedules."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from crawler.catalog.crawls import State
from crawler.catalog.schema import MAX_ID
from crawler.catalog.tables.crawls import crawls
from crawler.catalog.tables.schedules import schedules
from crawler.errors import NotFoundError


@dataclass(frozen=True)
class Schedule:
    id: int
    topic: str
    topic_text: str | None
    cron: str
    timezone: str
    seeds: list[dict[str, Any]]  # the members of each `Seed`
    settings: dict[str, Any]  # those that it sets; the others are the server's
    queued: bool  # workers run its crawls
    next_run: datetime
    last_run: datetime | None
    last_crawl_id: int | None
    note: str  # why no crawl started when it was last due
    paused: bool
    harvest: dict[str, Any] | None  # the members of a `HarvestSpec`; None for a crawl
    last_state: State | None  # of its last crawl


_LAST_STATE = sa.select(crawls.c.state).where(crawls.c.id == schedules.c.last_crawl_id)
_SCHEDULES = sa.select(schedules, _LAST_STATE.scalar_subquery().label("last_state"))


def insert_schedule(connection: sa.Connection, **values: Any) -> Schedule:
    added = connection.execute(schedules.insert().returning(schedules.c.id), values | {"note": ""})
    return get_schedule(connection, added.scalar_one())


def get_schedule(connection: sa.Connection, schedule_id: int) -> Schedule:
    chosen = _SCHEDULES.where(schedules.c.id == schedule_id)
    if not (0 < schedule_id <= MAX_ID and (row := connection.execute(chosen).first())):
        raise NotFoundError(f"There is no schedule {schedule_id}.")
    return Schedule(**row._asdict())


def all_schedules(connection: sa.Connection) -> list[Schedule]:
    rows = connection.execute(_SCHEDULES.order_by(schedules.c.id))
    return [Schedule(**row._asdict()) for row in rows]


def due_schedules(connection: sa.Connection, moment: datetime) -> list[Schedule]:
    """The longest overdue first."""
    due = _SCHEDULES.where(schedules.c.next_run <= moment, ~schedules.c.paused)
    rows = connection.execute(due.order_by(schedules.c.next_run, schedules.c.id))
    return [Schedule(**row._asdict()) for row in rows]


def claim_run(connection: sa.Connection, schedule: Schedule, next_run: datetime) -> bool:
    """Advance a schedule to its next run. Of the servers that try at once, one succeeds."""
    unclaimed = (schedules.c.id == schedule.id) & (schedules.c.next_run == schedule.next_run)
    claimed = connection.execute(schedules.update().where(unclaimed).values(next_run=next_run))
    return claimed.rowcount == 1


def update_schedule(connection: sa.Connection, schedule_id: int, **values: Any) -> None:
    connection.execute(schedules.update().where(schedules.c.id == schedule_id), values)


def delete_schedule(connection: sa.Connection, schedule_id: int) -> None:
    get_schedule(connection, schedule_id)
    connection.execute(schedules.delete().where(schedules.c.id == schedule_id))
