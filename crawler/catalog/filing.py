"""Everything that is derived from a form's row: its status, and where searches find it."""

from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa

from crawler.catalog.entries import FormRow, find_row, topics_of
from crawler.catalog.fulltext import index_words
from crawler.catalog.model import ANY_TOPIC, Obstacle, Status
from crawler.catalog.readings import reading_from_json
from crawler.catalog.schema import storable
from crawler.catalog.store import lock
from crawler.catalog.tables.forms import form_attributes, form_topics, forms

_MAX_NAME = 200  # PostgreSQL cannot index long values


def lock_site(connection: sa.Connection, site: str) -> None:
    """A site's forms are matched against each other, so they have one writer at a time."""
    lock(connection, f"forms of {site}")


def update_form(connection: sa.Connection, form_id: int, **values: Any) -> None:
    lock_site(connection, find_row(connection, form_id).site)
    connection.execute(forms.update().where(forms.c.id == form_id), values)
    file_form(connection, form_id)


def file_form(connection: sa.Connection, form_id: int) -> None:
    """Call it after each change to a form."""
    row = find_row(connection, form_id)
    reading, topics = reading_from_json(row.reading), topics_of(row)
    derived = {
        "topic": topics[0] if topics else None,
        "status": _status(row),
        "obstacle": _obstacle(row, reading.form.needs_browser),
    }
    connection.execute(forms.update().where(forms.c.id == form_id), derived)
    found_by_any = [ANY_TOPIC] if ANY_TOPIC in row.found_topics else []
    _replace_names(connection, form_topics, form_id, [*topics, *found_by_any])
    _replace_names(connection, form_attributes, form_id, (a.name for a in reading.attributes))
    index_words(connection, form_id, reading, " ".join([row.title, *topics]))


def filed_name(name: str) -> str:
    return storable(name).strip().lower()[:_MAX_NAME]


def _status(row: FormRow) -> Status:
    if row.correction == "not-relevant":
        return "not-relevant"
    return "gone" if row.gone_at else "live"


def _obstacle(row: FormRow, needs_browser: bool) -> Obstacle | None:
    if row.gone_at:
        return "gone"
    if not row.robots_allowed:
        return "robots.txt"
    if needs_browser and not row.probe_works:
        return "needs-browser"
    return "failed" if row.probe_works is False else None


def _replace_names(
    connection: sa.Connection, table: sa.Table, form_id: int, names: Iterable[str]
) -> None:
    connection.execute(table.delete().where(table.c.form_id == form_id))
    if rows := [{"form_id": form_id, "name": name} for name in set(map(filed_name, names))]:
        connection.execute(table.insert(), rows)
