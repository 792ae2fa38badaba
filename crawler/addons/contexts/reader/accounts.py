"""Making readers, and signing them in."""

import re
import unicodedata
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection

from crawler.addons.contexts.linkbase import filing
from crawler.addons.contexts.profiles import accounts
from crawler.addons.contexts.profiles.model import Reader
from crawler.addons.contexts.reader.passwords import (
    hash_password,
    hash_token,
    is_password,
    new_token,
)
from crawler.catalog.schema import now
from crawler.catalog.store import Catalog
from crawler.errors import InputError, NotFoundError
from crawler.exports.rows import timestamp

SESSION = timedelta(days=30)
INVITATION = timedelta(days=7)
FREE_ATTEMPTS = 10
_PAUSE = timedelta(minutes=1)
_NAME = re.compile(r"[^\W_][\w.@-]{0,63}")


def add_reader(catalog: Catalog, name: str, password: str) -> Reader:
    name, password_hash = _checked_name(name), hash_password(password)
    with catalog.writing() as connection:
        if not accounts.add_reader(connection, name):
            raise InputError(f"There is a reader named {name} already.")
        accounts.update_reader(connection, _named(connection, name).id, password_hash=password_hash)
        return _named(connection, name)


def invite_reader(catalog: Catalog, name: str) -> str:
    """The path at which a reader, new or not, can once choose a password."""
    name, token = _checked_name(name), new_token()
    with catalog.writing() as connection:
        accounts.add_reader(connection, name)
        reader_id = _named(connection, name).id
        accounts.update_reader(
            connection, reader_id, invitation_hash=hash_token(token), invited_at=now()
        )
    return f"/read/join?invitation={token}"


def invited_reader(catalog: Catalog, invitation: str) -> Reader:
    with catalog.reading() as connection:
        return _invited(connection, invitation)


def accept_invitation(catalog: Catalog, invitation: str, password: str) -> str:
    """The token of a new session."""
    invited_reader(catalog, invitation)
    password_hash = hash_password(password)
    with catalog.writing() as connection:
        return _set_password(connection, _invited(connection, invitation), password_hash)


def sign_in(catalog: Catalog, name: str, password: str) -> str:
    """The token of a new session."""
    reader = check_password(catalog, name, password)
    with catalog.writing() as connection:
        return _start_session(connection, reader)


def check_password(catalog: Catalog, name: str, password: str) -> Reader:
    name = _folded(name)
    with catalog.writing() as connection:
        reader = accounts.reader_named(connection, name)
        may_try = reader and accounts.take_attempt(connection, reader.id, FREE_ATTEMPTS, _PAUSE)
        stored = accounts.password_hash_of(connection, name) if may_try else None
    if not is_password(password, stored) or reader is None:
        raise InputError(
            f"The name or the password is wrong. After {FREE_ATTEMPTS} tries, wait a minute."
        )
    with catalog.writing() as connection:
        accounts.update_reader(connection, reader.id, attempts=0)
    return reader


def change_password(catalog: Catalog, reader: Reader, old: str, new: str) -> str:
    """It ends all of the reader's sessions, and gives the token of a new one."""
    check_password(catalog, reader.name, old)
    password_hash = hash_password(new)
    with catalog.writing() as connection:
        return _set_password(connection, reader, password_hash)


def reader_in_session(catalog: Catalog, token: str) -> Reader | None:
    with catalog.reading() as connection:
        return accounts.reader_in_session(connection, hash_token(token))


def sign_out(catalog: Catalog, token: str) -> None:
    with catalog.writing() as connection:
        accounts.end_session(connection, hash_token(token))


def list_readers(catalog: Catalog) -> list[Reader]:
    with catalog.reading() as connection:
        return accounts.all_readers(connection)


def remove_reader(catalog: Catalog, name: str) -> None:
    """The account, the profile, and the pages that only this reader had shared."""
    with catalog.writing() as connection:
        reader = _named(connection, _folded(name))
        filing.remove_linkbase(connection, reader.id)
        accounts.delete_reader(connection, reader.id)


def reader_row(reader: Reader) -> dict[str, Any]:
    """All that the operator is shown."""
    created_at = timestamp(reader.created_at)
    return {"name": reader.name, "joined": reader.has_password, "created_at": created_at}


def _set_password(connection: Connection, reader: Reader, password_hash: str) -> str:
    accounts.update_reader(
        connection, reader.id, password_hash=password_hash, invitation_hash=None, attempts=0
    )
    accounts.end_sessions(connection, reader.id)
    return _start_session(connection, reader)


def _start_session(connection: Connection, reader: Reader) -> str:
    token = new_token()
    accounts.start_session(connection, reader.id, hash_token(token), now() + SESSION)
    return token


def _invited(connection: Connection, invitation: str) -> Reader:
    if reader := accounts.reader_invited(connection, hash_token(invitation), now() - INVITATION):
        return reader
    raise NotFoundError("This invitation has been used, or has run out. Ask for another.")


def _named(connection: Connection, name: str) -> Reader:
    if reader := accounts.reader_named(connection, name):
        return reader
    raise NotFoundError(f"There is no reader named {name[:80]!r}.")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name[:200]).strip().lower()


def _checked_name(name: str) -> str:
    if not _NAME.fullmatch(_folded(name)):
        raise InputError("A reader's name is 1 to 64 letters, digits and . _ @ -, with no spaces.")
    return _folded(name)
