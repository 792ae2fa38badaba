"""The operator's corrections, and the results of probes. Crawls never overwrite a correction."""

from typing import Any

import sqlalchemy as sa

from crawler.catalog.entries import WHOLE_FORMS, FormRow, entry_from
from crawler.catalog.indexing import locked_row, update_form
from crawler.catalog.model import ANY_TOPIC, Entry
from crawler.catalog.schema import now
from crawler.catalog.tables.forms import forms
from crawler.errors import InputError

UNCORRECTED = dict.fromkeys(["correction", "corrected_topic", "wrong_topics", "corrected_at"])


def amend(connection: sa.Connection, form_id: int, values: dict[str, Any]) -> None:
    update_form(connection, locked_row(connection, form_id).id, values)


def mark_not_relevant(connection: sa.Connection, form_id: int) -> None:
    amend(connection, form_id, UNCORRECTED | {"correction": "not-relevant", "corrected_at": now()})


def mark_wrong_topic(connection: sa.Connection, form_id: int, right_topic: str | None) -> None:
    """File the form under `right_topic` alone or, with none, take it out of its best topic."""
    row = locked_row(connection, form_id)
    if not (right_topic or row.topic or row.wrong_topics):
        raise InputError(f"Form {row.id} has no topic to be wrong. Name the right one.")
    wrong = {*(row.wrong_topics or ()), row.topic} - {None, right_topic}
    values = {"corrected_topic": right_topic, "wrong_topics": sorted(wrong), "corrected_at": now()}
    update_form(connection, row.id, values | {"correction": "wrong-topic"})


def rejected_forms(connection: sa.Connection, topic: str) -> list[Entry]:
    """The forms that a crawl of the topic kept, and that the operator took out of it."""
    rows = connection.execute(WHOLE_FORMS.where(forms.c.corrected_at.is_not(None)))
    return [entry_from(r) for r in rows if topic in r.found_topics and _is_rejected(r, topic)]


def _is_rejected(row: FormRow, topic: str) -> bool:
    if row.correction != "wrong-topic":
        return True
    if row.corrected_topic:
        return topic not in (ANY_TOPIC, row.corrected_topic)
    return topic in row.wrong_topics
