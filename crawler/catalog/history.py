"""Each form's history: new, changed, gone and back."""

from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from crawler.catalog.model import ANY_TOPIC, Change, ChangeKind, FieldChanges
from crawler.catalog.schema import now
from crawler.catalog.tables.forms import form_changes, form_topics, forms

_CHANGES = sa.select(form_changes, forms.c.site, forms.c.page_url, forms.c.topic).join(forms)
_RELEVANT_CHANGES = _CHANGES.where(forms.c.status != "not-relevant")


def record_change(
    connection: sa.Connection,
    form_id: int,
    kind: ChangeKind,
    crawl_id: int | None,
    fields: FieldChanges | None = None,
) -> None:
    change = {"form_id": form_id, "kind": kind, "at": now(), "crawl_id": crawl_id}
    connection.execute(form_changes.insert(), change | {"fields": asdict(fields) if fields else {}})


def history_of(connection: sa.Connection, form_id: int) -> list[Change]:
    """Oldest first."""
    chosen = _CHANGES.where(form_changes.c.form_id == form_id)
    return _read(connection, chosen.order_by(form_changes.c.id))


def latest_changes(
    connection: sa.Connection, limit: int, offset: int = 0, topic: str | None = None
) -> list[Change]:
    """Newest first, without forms that were marked not relevant."""
    chosen = _RELEVANT_CHANGES.order_by(form_changes.c.id.desc()).limit(limit).offset(offset)
    if topic and topic != ANY_TOPIC:
        filed = (form_topics.c.form_id == forms.c.id) & (form_topics.c.name == topic)
        chosen = chosen.where(sa.exists().where(filed))
    return _read(connection, chosen)


def changes_after(connection: sa.Connection, cursor: int, limit: int) -> list[Change]:
    """Oldest first, with no gap that a later commit could fill. Call it in a short `writing()`."""
    if connection.dialect.name == "postgresql":
        # IDs are assigned before the commit, so an open transaction may hold a lower one.
        connection.execute(sa.text("LOCK TABLE form_changes IN SHARE MODE"))
    chosen = _RELEVANT_CHANGES.where(form_changes.c.id > cursor).order_by(form_changes.c.id)
    return _read(connection, chosen.limit(limit))


def last_change_id(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.max(form_changes.c.id))) or 0


def _read(connection: sa.Connection, chosen: sa.Executable) -> list[Change]:
    rows = (row._asdict() for row in connection.execute(chosen))
    return [Change(fields=_fields(row.pop("fields")), **row) for row in rows]


def _fields(stored: dict[str, Any]) -> FieldChanges:
    added, removed, altered = (tuple(stored.get(k, ())) for k in ("added", "removed", "altered"))
    return FieldChanges(added, removed, altered, stored.get("submission", False))
