"""The operator's sessions and feed address. The catalog lists them, so that each can be ended.

A grant's key is its ID, signed with the token. So the catalog alone opens nothing, and a new
token ends every grant.
"""

import hashlib
import secrets
from datetime import timedelta
from typing import Literal

import sqlalchemy as sa
from itsdangerous import BadData, Signer

from crawler.catalog.schema import now
from crawler.catalog.store import lock
from crawler.catalog.tables.access import grants
from crawler.service.feature import Service

Kind = Literal["session", "feed"]

SESSION = timedelta(days=14)


def start_session(service: Service) -> str:
    with service.catalog.writing() as connection:
        connection.execute(grants.delete().where(grants.c.expires_at < now()))
        return _key(service, "session", _add(connection, "session", SESSION))


def end_session(service: Service, key: str) -> None:
    with service.catalog.writing() as connection:
        connection.execute(grants.delete().filter_by(id=_id_in(service, "session", key)))


def feed_key(service: Service) -> str | None:
    with service.catalog.reading() as connection:
        grant_id = _feed_id(connection)
    return grant_id and _key(service, "feed", grant_id)


def open_feed(service: Service) -> str:
    """There is one address at a time, so this gives the same until the feed is closed."""
    with service.catalog.writing() as connection:
        lock(connection, "the feed's grant")
        return _key(service, "feed", _feed_id(connection) or _add(connection, "feed"))


def close_feed(service: Service) -> None:
    with service.catalog.writing() as connection:
        connection.execute(grants.delete().filter_by(kind="feed"))


def is_granted(service: Service, kind: Kind, key: str) -> bool:
    if not (grant_id := _id_in(service, kind, key)):
        return False
    lasts = grants.c.expires_at.is_(None) | (grants.c.expires_at > now())
    with service.catalog.reading() as connection:
        return bool(connection.scalar(sa.select(grants.c.id).filter_by(id=grant_id).where(lasts)))


def _add(connection: sa.Connection, kind: Kind, life: timedelta | None = None) -> str:
    row = {"id": (grant_id := secrets.token_urlsafe(16)), "expires_at": life and now() + life}
    connection.execute(grants.insert().values(kind=kind, **row))
    return grant_id


def _feed_id(connection: sa.Connection) -> str | None:
    grant_id: str | None = connection.scalar(sa.select(grants.c.id).filter_by(kind="feed"))
    return grant_id


def _key(service: Service, kind: Kind, grant_id: str) -> str:
    return _signer(service, kind).sign(grant_id).decode()


def _id_in(service: Service, kind: Kind, key: str) -> str:
    """Empty unless the token signed it, for this use."""
    try:
        return _signer(service, kind).unsign(key).decode()
    except BadData:
        return ""


def _signer(service: Service, kind: Kind) -> Signer:
    return Signer(service.settings.token, salt=kind, digest_method=hashlib.sha256)
