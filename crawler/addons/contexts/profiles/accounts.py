"""Readers' accounts and sessions. Passwords and tokens come here already hashed."""

from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from crawler.addons.contexts.profiles.model import Reader
from crawler.addons.contexts.tables import readers, sessions
from crawler.catalog.schema import now
from crawler.catalog.store import insert

DEFAULT_REPEAT_VISITS = 3

_READERS = sa.select(readers, readers.c.password_hash.is_not(None).label("has_password"))


def add_reader(connection: sa.Connection, name: str) -> bool:
    """False if the name is taken."""
    added = insert(connection, readers).values(
        name=name,
        attempts=0,
        private=False,
        repeat_visits=DEFAULT_REPEAT_VISITS,
        trail_since=now(),
        created_at=now(),
    )
    return connection.scalar(added.on_conflict_do_nothing().returning(readers.c.id)) is not None


def all_readers(connection: sa.Connection) -> list[Reader]:
    return [_reader(row) for row in connection.execute(_READERS.order_by(readers.c.name))]


def reader_named(connection: sa.Connection, name: str) -> Reader | None:
    return _one(connection, readers.c.name == name)


def reader_numbered(connection: sa.Connection, reader_id: int) -> Reader | None:
    return _one(connection, readers.c.id == reader_id)


def reader_invited(connection: sa.Connection, token_hash: str, since: datetime) -> Reader | None:
    return _one(connection, readers.c.invitation_hash == token_hash, readers.c.invited_at > since)


def reader_in_session(connection: sa.Connection, token_hash: str) -> Reader | None:
    own = sa.select(sessions.c.reader_id).filter_by(token_hash=token_hash)
    return _one(connection, readers.c.id.in_(own.where(sessions.c.expires_at > now())))


def update_reader(connection: sa.Connection, reader_id: int, **values: Any) -> None:
    connection.execute(readers.update().where(readers.c.id == reader_id), values)


def delete_reader(connection: sa.Connection, reader_id: int) -> None:
    connection.execute(readers.delete().where(readers.c.id == reader_id))


def password_hash_of(connection: sa.Connection, name: str) -> str | None:
    stored: str | None = connection.scalar(sa.select(readers.c.password_hash).filter_by(name=name))
    return stored


def take_attempt(connection: sa.Connection, reader_id: int, free: int, pause: timedelta) -> bool:
    """Whether a password may be tried now. Past the `free` attempts there is one in each pause."""
    allowed = (readers.c.attempts < free) | (readers.c.attempted_at < now() - pause)
    taken = readers.update().where(readers.c.id == reader_id, allowed)
    taken = taken.values(attempts=readers.c.attempts + 1, attempted_at=now())
    return connection.execute(taken).rowcount > 0


def start_session(
    connection: sa.Connection, reader_id: int, token_hash: str, end: datetime
) -> None:
    connection.execute(sessions.delete().where(sessions.c.expires_at < now()))
    connection.execute(
        sessions.insert().values(token_hash=token_hash, reader_id=reader_id, expires_at=end)
    )


def end_session(connection: sa.Connection, token_hash: str) -> None:
    connection.execute(sessions.delete().where(sessions.c.token_hash == token_hash))


def end_sessions(connection: sa.Connection, reader_id: int) -> None:
    connection.execute(sessions.delete().where(sessions.c.reader_id == reader_id))


def _one(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> Reader | None:
    row = connection.execute(_READERS.where(*conditions)).first()
    return None if row is None else _reader(row)


def _reader(row: sa.Row[Any]) -> Reader:
    return Reader(**{name: getattr(row, name) for name in Reader.__dataclass_fields__})
