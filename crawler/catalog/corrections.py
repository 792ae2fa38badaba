"""The operator's corrections, and the results of probes. Crawls never overwrite a correction."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from crawler.catalog.entries import WHOLE_FORMS, FormRow, entry_from
from crawler.catalog.indexing import locked_row, update_form
from crawler.catalog.model import ANY_TOPIC, Entry, Verdict
from crawler.catalog.schema import now
from crawler.catalog.tables.forms import forms
from crawler.errors import InputError

UNCORRECTED = dict.fromkeys(["correction", "corrected_topic", "wrong_topics", "corrected_at"])


def amend(connection: sa.Connection, form_id: int, values: dict[str, Any]) -> None:
    update_form(connection, locked_row(connection, form_id).id, values)


def mark_not_relevant(connection: sa.Connection, form_id: int) -> None:
    """It lies over a correction of the form's topic, and keeps that."""
    _correct(connection, locked_row(connection, form_id), {"correction": "not-relevant"})


def mark_wrong_topic(
    connection: sa.Connection, form_id: int, right_topic: str | None, wrong_topic: str | None = None
) -> None:
    """File the form under `right_topic` alone or, with none, take it out of `wrong_topic`.

    That is by default its best topic, but only once: a repeat must not take the next best too.
    """
    row = locked_row(connection, form_id)
    if not (right_topic or row.topic or row.wrong_topics):
        raise InputError(f"Form {row.id} has no topic to be wrong. Name the right one.")
    if wrong_topic is None and (right_topic or row.corrected_topic or not row.wrong_topics):
        wrong_topic = row.topic
    wrong = set(filter(None, [*(row.wrong_topics or ()), wrong_topic])) - {right_topic}
    kept = None if row.corrected_topic in wrong else row.corrected_topic
    values = {"corrected_topic": right_topic or kept, "wrong_topics": sorted(wrong)}
    _correct(connection, row, values | {"correction": row.correction or "wrong-topic"})


def undo(connection: sa.Connection, form_id: int, kind: Verdict | None = None) -> None:
    """Take back one correction, if the form has it. By default, the one that lies on top."""
    row = locked_row(connection, form_id)
    rejected, moved = row.correction == "not-relevant", row.wrong_topics is not None
    if (kind or row.correction) == "not-relevant":
        values = {"correction": "wrong-topic"} if moved else UNCORRECTED
    else:
        values = {"corrected_topic": None, "wrong_topics": None} if rejected else UNCORRECTED
    _correct(connection, row, values)


def _correct(connection: sa.Connection, row: FormRow, values: Mapping[str, Any]) -> None:
    if any(getattr(row, name) != value for name, value in values.items()):
        update_form(connection, row.id, {"corrected_at": now(), **values})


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
