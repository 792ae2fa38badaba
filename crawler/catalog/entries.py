"""Reading stored forms."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from crawler.catalog.model import ANY_TOPIC, Correction, Entry, Probe
from crawler.catalog.readings import reading_from_json
from crawler.catalog.schema import MAX_ID
from crawler.catalog.tables.forms import form_details, forms
from crawler.errors import NotFoundError

FormRow = sa.Row[*tuple[Any, ...]]

WHOLE_FORMS = sa.select(forms, form_details).join_from(forms, form_details)


def find_row(connection: sa.Connection, form_id: int) -> FormRow:
    found = None
    if 0 < form_id <= MAX_ID:
        found = connection.execute(WHOLE_FORMS.where(forms.c.id == form_id)).first()
    if found is None:
        raise NotFoundError(f"The catalog has no form {form_id}. `formscout search` lists the IDs.")
    return found


def get_entry(connection: sa.Connection, form_id: int) -> Entry:
    return entry_from(find_row(connection, form_id))


def get_entries(connection: sa.Connection, ids: Sequence[int]) -> list[Entry]:
    """In the order of `ids`."""
    rows = {row.id: row for row in connection.execute(WHOLE_FORMS.where(forms.c.id.in_(ids)))}
    return [entry_from(rows[form_id]) for form_id in ids]


def topics_of(row: FormRow) -> tuple[str, ...]:
    """The best first. A correction overrules the crawls."""
    if row.correction != "wrong-topic":
        names = [row.found_topic, *row.found_topics]
    else:
        names = [row.corrected_topic]
    return tuple(dict.fromkeys(name for name in names if name and name != ANY_TOPIC))


def entry_from(row: FormRow) -> Entry:
    return Entry(
        id=row.id,
        site=row.site,
        title=row.title,
        reading=reading_from_json(row.reading),
        topic=row.topic,
        topics=topics_of(row),
        status=row.status,
        reason=row.reason,
        trail=tuple(row.trail),
        noindex=row.noindex,
        first_seen=row.first_seen,
        last_seen=row.last_seen,
        obstacle=row.obstacle,
        probe=row.probed_at and Probe(row.probe_works, row.probe_detail, row.probed_at),
        correction=row.correction
        and Correction(row.correction, row.corrected_topic, row.corrected_at),
    )
