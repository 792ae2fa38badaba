"""Each crawl's record: what it was asked, how far it is, and what went wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, select, update

from crawler.catalog.schema import now
from crawler.catalog.store import insert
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


def add_crawl(connection: Connection, topic: str) -> int:
    blank: dict[str, Any] = {"topic_text": "", "reason": "", "settings": {}}
    blank |= {"seed_sites": [], "searches": [], "agreed_attributes": []}
    row = {"topic": topic, "state": "starting", "queued": False, "pages": 0, "granted": 0, **blank}
    added = crawls.insert().values(**row, started_at=now(), updated_at=now())
    return int(connection.execute(added.returning(crawls.c.id)).scalar_one())


def get_crawl(connection: Connection, crawl_id: int, *, lock: bool = False) -> Crawl:
    """`lock` makes the crawl's other writers wait, so that they cannot deadlock on its sites."""
    query = _SELECT.where(crawls.c.id == crawl_id)
    query = query.with_for_update(key_share=True) if lock else query
    if not (0 < crawl_id <= _LARGEST_ID and (row := connection.execute(query).first())):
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
    connection.execute(
        update(crawls).where(crawls.c.id == crawl_id), values | {"updated_at": now()}
    )


def add_errors(connection: Connection, crawl_id: int, errors: Mapping[str, ErrorCount]) -> None:
    for kind, trouble in errors.items():
        row = {"crawl_id": crawl_id, "kind": kind, "example": trouble.example}
        connection.execute(
            insert(connection, crawl_errors)
            .values(**row, number=trouble.number)
            .on_conflict_do_update(
                index_elements=["crawl_id", "kind"],
                set_={"number": crawl_errors.c.number + trouble.number},
            )
        )


def errors_of(connection: Connection, crawl_id: int) -> dict[str, ErrorCount]:
    """The commonest kind first."""
    query = select(crawl_errors).where(crawl_errors.c.crawl_id == crawl_id)
    rows = connection.execute(query.order_by(crawl_errors.c.number.desc(), crawl_errors.c.kind))
    return {row.kind: ErrorCount(row.number, row.example) for row in rows}
