"""Each crawl's record: what it was asked, how far it is, and what went wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, bindparam, select, text, update

from crawler.catalog.schema import Text, now
from crawler.catalog.tables.crawls import crawl_errors, crawls
from crawler.errors import NotFoundError

State = Literal["starting", "running", "stopping", "stopped", "finished", "failed", "abandoned"]
ACTIVE: tuple[State, ...] = ("starting", "running", "stopping")
UNFINISHED: tuple[State, ...] = (*ACTIVE, "stopped")

_LARGEST_ID = 2**31 - 1


@dataclass(frozen=True)
class Crawl:
    id: int
    topic: str
    topic_text: str
    settings: dict[str, Any]
    seed_sites: list[str]
    queued: bool  # workers run it
    state: State
    reason: str
    started_at: datetime
    updated_at: datetime
    pages: int
    granted: int
    searches: list[str]
    agreed_attributes: list[str]


@dataclass(frozen=True)
class ErrorCount:
    """How often one kind of error came."""

    number: int
    example: str


_SELECT = select(*(crawls.c[field.name] for field in fields(Crawl)))
# Built once, because a running crawl uses them several times a second.
_BY_ID = crawls.c.id == bindparam("crawl_id")
_GET = _SELECT.where(_BY_ID)
_GET_LOCKED = _GET.with_for_update(key_share=True)
_UPDATE = update(crawls).where(_BY_ID)
_COUNT_ERROR = text(
    "INSERT INTO crawl_errors (crawl_id, kind, number, example)"
    " VALUES (:crawl_id, :kind, :number, :example)"
    " ON CONFLICT (crawl_id, kind) DO UPDATE SET number = crawl_errors.number + excluded.number"
).bindparams(bindparam("example", type_=Text))


def add_crawl(connection: Connection, topic: str) -> int:
    empty: dict[str, Any] = {"topic_text": "", "reason": "", "settings": {}}
    empty |= {"seed_sites": [], "searches": [], "agreed_attributes": []}
    row = {"topic": topic, "state": "starting", "queued": False, "pages": 0, "granted": 0, **empty}
    added = crawls.insert().values(**row, started_at=now(), updated_at=now())
    return int(connection.execute(added.returning(crawls.c.id)).scalar_one())


def get_crawl(connection: Connection, crawl_id: int, *, lock: bool = False) -> Crawl:
    """`lock` makes the crawl's other writers wait, so that they cannot deadlock on its sites."""
    query, given = _GET_LOCKED if lock else _GET, {"crawl_id": crawl_id}
    if not (0 < crawl_id <= _LARGEST_ID and (row := connection.execute(query, given).first())):
        raise NotFoundError(f"There is no crawl {crawl_id}.")
    return Crawl(*row)


def list_crawls(
    connection: Connection,
    *,
    topic: str | None = None,
    states: Sequence[State] = (),
    limit: int | None = None,
    offset: int = 0,
) -> list[Crawl]:
    """Newest first."""
    query = _SELECT.order_by(crawls.c.id.desc()).limit(limit).offset(offset)
    if topic:
        query = query.where(crawls.c.topic == topic)
    if states:
        query = query.where(crawls.c.state.in_(states))
    return [Crawl(*row) for row in connection.execute(query)]


def update_crawl(connection: Connection, crawl_id: int, **values: Any) -> None:
    connection.execute(_UPDATE, values | {"crawl_id": crawl_id, "updated_at": now()})


def add_errors(connection: Connection, crawl_id: int, errors: Mapping[str, ErrorCount]) -> None:
    for kind, count in errors.items():
        connection.execute(_COUNT_ERROR, {"crawl_id": crawl_id, "kind": kind, **vars(count)})


def errors_of(connection: Connection, crawl_id: int) -> dict[str, ErrorCount]:
    """The commonest kind first."""
    query = select(crawl_errors).where(crawl_errors.c.crawl_id == crawl_id)
    rows = connection.execute(query.order_by(crawl_errors.c.number.desc(), crawl_errors.c.kind))
    return {row.kind: ErrorCount(row.number, row.example) for row in rows}
