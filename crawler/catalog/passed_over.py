"""The forms that a crawl saw and did not keep, each with the reason."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from crawler.catalog.store import insert
from crawler.catalog.tables.forms import passed_over


@dataclass(frozen=True)
class PassedOver:
    page_url: str
    fields: list[str]  # the first few, by label or else by name
    searchable: bool
    reason: str


def add_passed_over(
    connection: sa.Connection, site_id: int, forms: Iterable[tuple[str, PassedOver]]
) -> None:
    """Each comes with its fingerprint."""
    if rows := [{"site_id": site_id, "fingerprint": key, **vars(form)} for key, form in forms]:
        connection.execute(insert(connection, passed_over).on_conflict_do_nothing(), rows)


def passed_over_on(connection: sa.Connection, site_id: int) -> Sequence[PassedOver]:
    """Search forms first."""
    columns = passed_over.c
    chosen = sa.select(columns.page_url, columns.fields, columns.searchable, columns.reason)
    ordered = chosen.order_by(columns.searchable.desc(), columns.page_url, columns.fingerprint)
    rows = connection.execute(ordered.where(columns.site_id == site_id))
    return [PassedOver(*row) for row in rows]
