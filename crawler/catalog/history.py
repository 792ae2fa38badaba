"""Each form's history: new, changed, gone and back."""

from dataclasses import asdict

import sqlalchemy as sa

from crawler.catalog.model import ChangeKind, FieldChanges
from crawler.catalog.schema import now
from crawler.catalog.tables.forms import form_changes


def record_change(
    connection: sa.Connection,
    form_id: int,
    kind: ChangeKind,
    crawl_id: int | None,
    fields: FieldChanges | None = None,
) -> None:
    change = {"form_id": form_id, "kind": kind, "at": now(), "crawl_id": crawl_id}
    connection.execute(form_changes.insert(), change | {"fields": asdict(fields) if fields else {}})
