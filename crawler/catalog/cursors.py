"""A consumer's position in a log of changes. The cursor moves only after a delivery."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from crawler.catalog.history import changes_after, last_change_id
from crawler.catalog.model import Change
from crawler.catalog.record_history import RecordChange, last_record_change_id, record_changes_after
from crawler.catalog.store import insert, lock
from crawler.catalog.tables.schedules import change_cursors

Changes = Sequence[Change | RecordChange]


@dataclass(frozen=True)
class ChangeLog:
    last_id: Callable[[sa.Connection], int]
    after: Callable[[sa.Connection, int, int], Changes]  # takes a cursor and a limit


FORM_LOG = ChangeLog(last_change_id, changes_after)
RECORD_LOG = ChangeLog(last_record_change_id, record_changes_after)


@dataclass(frozen=True)
class Batch:
    changes: Changes
    failures: int  # in a row, before this try
    key: str  # the same at each try


def is_behind(connection: sa.Connection, log: ChangeLog, name: str, moment: datetime) -> bool:
    """Whether there are undelivered changes, and no lease or retry delay holds them back."""
    cursor = connection.execute(sa.select(change_cursors).filter_by(name=name)).first()
    if cursor and cursor.not_before > moment:
        return False
    return log.last_id(connection) > (cursor.change_id if cursor else 0)


def take_batch(
    connection: sa.Connection,
    log: ChangeLog,
    name: str,
    size: int,
    moment: datetime,
    until: datetime,
) -> Batch | None:
    """Lease the next changes: other servers get none before `until`, or a noted result."""
    lock(connection, f"cursor {name}")
    if not is_behind(connection, log, name, moment):
        return None
    start = {"name": name, "change_id": 0, "failures": 0, "not_before": moment}
    connection.execute(insert(connection, change_cursors).on_conflict_do_nothing(), start)
    cursor = connection.execute(sa.select(change_cursors).filter_by(name=name)).one()
    changes = log.after(connection, cursor.change_id, size)
    if not changes:
        _update(connection, name, change_id=log.last_id(connection))  # the rest are not-relevant
        return None
    end, formed_at = _batch_end(connection, name, changes, moment)
    _update(connection, name, not_before=until)
    changes = [change for change in changes if change.id <= end]
    return Batch(changes, cursor.failures, f"{end} {formed_at.timestamp()}")


def _batch_end(
    connection: sa.Connection, name: str, changes: Changes, moment: datetime
) -> tuple[int, datetime]:
    """A second cursor marks where the batch ends, so that later changes do not join a retry."""
    name = f"{name} batch"
    start = {"name": name, "change_id": 0, "failures": 0, "not_before": moment}
    connection.execute(insert(connection, change_cursors).on_conflict_do_nothing(), start)
    marker = sa.select(change_cursors.c.change_id, change_cursors.c.not_before).filter_by(name=name)
    if connection.scalars(marker).one() < changes[0].id:
        _update(connection, name, change_id=changes[-1].id, not_before=moment)
    end, formed_at = connection.execute(marker).one()
    return end, formed_at


def note_delivery(connection: sa.Connection, name: str, batch: Batch, moment: datetime) -> None:
    _update(connection, name, change_id=batch.changes[-1].id, failures=0, not_before=moment)


def note_failure(connection: sa.Connection, name: str, batch: Batch, retry_at: datetime) -> None:
    _update(connection, name, failures=batch.failures + 1, not_before=retry_at)


def _update(connection: sa.Connection, name: str, **values: object) -> None:
    connection.execute(change_cursors.update().filter_by(name=name).values(values))
