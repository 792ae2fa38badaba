"""What a topic's crawls have learned, for the next crawl and for other workers."""

from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, select, update

from crawler.catalog.store import insert
from crawler.catalog.tables.crawls import lessons


@dataclass(frozen=True)
class Lessons:
    version: int = 0
    states: dict[str, Any] = field(default_factory=dict)


def load_lessons(connection: Connection, topic: str) -> Lessons:
    query = select(lessons.c.version, lessons.c.states).where(lessons.c.topic == topic)
    row = connection.execute(query).first()
    return Lessons(*row) if row else Lessons()


def save_lessons(
    connection: Connection, topic: str, before: Lessons, states: dict[str, Any]
) -> Lessons:
    """Store what was learned since `before`, on top of what others have stored since then."""
    of_topic = lessons.c.topic == topic
    blank = insert(connection, lessons).values(topic=topic, version=0, states={})
    connection.execute(blank.on_conflict_do_nothing())
    version = connection.execute(select(lessons.c.version).where(of_topic).with_for_update())
    stored = version.scalar_one()
    if stored != before.version:
        states = _merge(before.states, states, load_lessons(connection, topic).states)
    connection.execute(update(lessons).where(of_topic), {"version": stored + 1, "states": states})
    return Lessons(stored + 1, states)


def _merge(before: Any, mine: Any, theirs: Any) -> Any:
    """Counts add up. Two changes to a weight average, since both may mend the same error."""
    if mine == before or mine is None:
        return theirs
    if theirs == before or theirs is None:
        return mine
    if isinstance(mine, dict) and isinstance(theirs, dict):
        old = before or {}
        merged = {k: _merge(old.get(k), mine.get(k), theirs.get(k)) for k in theirs | mine}
        return {key: value for key, value in merged.items() if value is not None}
    if type(mine) is type(theirs) is int:
        return theirs + mine - (before or 0)
    if isinstance(mine, int | float) and isinstance(theirs, int | float):
        return (mine + theirs) / 2
    return mine
