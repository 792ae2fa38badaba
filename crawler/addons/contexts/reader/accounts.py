"""Readers' accounts and sessions. The catalog holds only hashes of passwords and tokens."""

import re
import unicodedata
from dataclasses import fields
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from pydantic import Field

from crawler.addons.contexts.linkbase import filing
from crawler.addons.contexts.reader import passwords
from crawler.addons.contexts.reader.model import Reader
from crawler.addons.contexts.tables import readers, sessions
from crawler.catalog.schema import now
from crawler.catalog.store import Catalog, insert
from crawler.errors import InputError, NotFoundError
from crawler.rows import Row, Time

SESSION = timedelta(days=30)
INVITATION = timedelta(days=7)
FREE_ATTEMPTS = 10
_PAUSE = timedelta(minutes=1)  # between the attempts after those
_REPEAT_VISITS = 3
_NAME = re.compile(r"[^\W_][\w.@-]{0,63}")
_READERS = sa.select(readers, readers.c.password_hash.is_not(None).label("has_password"))


class ReaderRow(Row):
    name: str
    joined: bool = Field(description="Whether they have a password.")
    created_at: Time


def add_reader(catalog: Catalog, name: str, password: str) -> Reader:
    name, password_hash = _checked_name(name), passwords.hash_password(password)
    with catalog.writing() as connection:
        if not _insert(connection, name, password_hash):
            raise InputError(f"There is a reader named {name} already.")
        return reader_named(connection, name)


def invite_reader(catalog: Catalog, name: str) -> str:
    """The path at which a reader, new or not, can once choose a password."""
    name, token = _checked_name(name), passwords.new_token()
    with catalog.writing() as connection:
        _insert(connection, name)
        reader = reader_named(connection, name)
        update_reader(
            connection, reader, invitation_hash=passwords.hash_token(token), invited_at=now()
        )
    return f"/read/join?invitation={token}"


def existing_reader(catalog: Catalog, name: str) -> Reader | None:
    """Inviting this name would hand over that reader's account."""
    with catalog.reading() as connection:
        return find_reader(connection, readers.c.name == _folded(name))


def invited_reader(catalog: Catalog, invitation: str) -> Reader:
    with catalog.reading() as connection:
        return _invited(connection, invitation)


def accept_invitation(catalog: Catalog, invitation: str, password: str) -> str:
    """Returns the token of a new session."""
    invited_reader(catalog, invitation)  # so that a bad invitation costs no hashing
    password_hash = passwords.hash_password(password)
    with catalog.writing() as connection:
        return _set_password(connection, _invited(connection, invitation), password_hash)


def sign_in(catalog: Catalog, name: str, password: str) -> str:
    """Returns the token of a new session."""
    reader = _check_password(catalog, name, password)
    with catalog.writing() as connection:
        return _start_session(connection, reader)


def change_password(catalog: Catalog, reader: Reader, old: str, new: str) -> str:
    """Ends all of the reader's sessions, and returns the token of a new one."""
    _check_password(catalog, reader.name, old)
    password_hash = passwords.hash_password(new)
    with catalog.writing() as connection:
        return _set_password(connection, reader, password_hash)


def reader_in_session(catalog: Catalog, token: str) -> Reader | None:
    own = sa.select(sessions.c.reader_id).filter_by(token_hash=passwords.hash_token(token))
    with catalog.reading() as connection:
        return find_reader(connection, readers.c.id.in_(own.where(sessions.c.expires_at > now())))


def sign_out(catalog: Catalog, token: str) -> None:
    with catalog.writing() as connection:
        connection.execute(sessions.delete().filter_by(token_hash=passwords.hash_token(token)))


def list_readers(catalog: Catalog) -> list[Reader]:
    with catalog.reading() as connection:
        return list(map(_reader, connection.execute(_READERS.order_by(readers.c.name))))


def remove_reader(catalog: Catalog, name: str) -> None:
    """Removes the account, the profile, and the pages that only this reader had shared."""
    with catalog.writing() as connection:
        reader = reader_named(connection, _folded(name))
        filing.remove_linkbase(connection, reader.id)
        connection.execute(readers.delete().filter_by(id=reader.id))


def reader_row(reader: Reader) -> dict[str, Any]:
    """All that the operator is shown."""
    return ReaderRow.of(reader, joined=reader.has_password).row()


def find_reader(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> Reader | None:
    row = connection.execute(_READERS.where(*conditions)).first()
    return None if row is None else _reader(row)


def reader_named(connection: sa.Connection, name: str) -> Reader:
    if reader := find_reader(connection, readers.c.name == name):
        return reader
    raise NotFoundError(f"There is no reader named {name[:80]!r}.")


def update_reader(connection: sa.Connection, reader: Reader, **values: Any) -> None:
    connection.execute(readers.update().filter_by(id=reader.id), values)


def _insert(connection: sa.Connection, name: str, password_hash: str | None = None) -> bool:
    """False if the name is taken."""
    added = insert(connection, readers).values(
        name=name,
        password_hash=password_hash,
        attempts=0,
        private=False,
        repeat_visits=_REPEAT_VISITS,
        trail_since=now(),
        created_at=now(),
    )
    return connection.scalar(added.on_conflict_do_nothing().returning(readers.c.id)) is not None


def _check_password(catalog: Catalog, name: str, password: str) -> Reader:
    """The attempt is counted before the slow hash, so that parallel guesses all count."""
    named = readers.c.name == _folded(name)
    may_try = (readers.c.attempts < FREE_ATTEMPTS) | (readers.c.attempted_at < now() - _PAUSE)
    attempt = readers.update().where(named, may_try).returning(readers.c.password_hash)
    with catalog.writing() as connection:
        stored = connection.scalar(
            attempt.values(attempts=readers.c.attempts + 1, attempted_at=now())
        )
        reader = find_reader(connection, named)
    if not passwords.is_password(password, stored) or reader is None:
        raise InputError(
            f"The name or the password is wrong. After {FREE_ATTEMPTS} tries, wait a minute."
        )
    with catalog.writing() as connection:
        update_reader(connection, reader, attempts=0)
    return reader


def _set_password(connection: sa.Connection, reader: Reader, password_hash: str) -> str:
    update_reader(connection, reader, password_hash=password_hash, invitation_hash=None, attempts=0)
    connection.execute(sessions.delete().filter_by(reader_id=reader.id))
    return _start_session(connection, reader)


def _start_session(connection: sa.Connection, reader: Reader) -> str:
    token = passwords.new_token()
    session = {"token_hash": passwords.hash_token(token), "reader_id": reader.id}
    connection.execute(sessions.delete().where(sessions.c.expires_at < now()))
    connection.execute(sessions.insert().values(expires_at=now() + SESSION, **session))
    return token


def _invited(connection: sa.Connection, invitation: str) -> Reader:
    invited = readers.c.invitation_hash == passwords.hash_token(invitation)
    if reader := find_reader(connection, invited, readers.c.invited_at > now() - INVITATION):
        return reader
    raise NotFoundError("This invitation has been used, or has run out. Ask for another.")


def _reader(row: sa.Row[Any]) -> Reader:
    return Reader(*(getattr(row, field.name) for field in fields(Reader)))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name[:200]).strip().lower()


def _checked_name(name: str) -> str:
    if not _NAME.fullmatch(_folded(name)):
        raise InputError("A reader's name is 1 to 64 letters, digits and . _ @ -, with no spaces.")
    return _folded(name)
