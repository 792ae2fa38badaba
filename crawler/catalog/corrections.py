"""The operator's corrections, and the results of probes. Crawls never overwrite a correction."""

from dataclasses import dataclass

import sqlalchemy as sa

from crawler.catalog.entries import WHOLE_FORMS, entry_from, is_rejected
from crawler.catalog.indexing import locked_row, update_form
from crawler.catalog.model import Entry
from crawler.catalog.schema import now
from crawler.catalog.tables.forms import forms
from crawler.errors import InputError

_UNCORRECTED = dict.fromkeys(["correction", "corrected_topic", "wrong_topics", "corrected_at"])
_MAX_DETAIL = 500


@dataclass(frozen=True)
class CorrectedForm:
    """An example for a crawl to learn from."""

    entry: Entry
    relevant: bool  # to the crawl's topic


def mark_not_relevant(connection: sa.Connection, form_id: int) -> None:
    values = _UNCORRECTED | {"correction": "not-relevant", "corrected_at": now()}
    update_form(connection, locked_row(connection, form_id).id, values)


def mark_wrong_topic(connection: sa.Connection, form_id: int, right_topic: str | None) -> None:
    """File the form under `right_topic` alone or, with none, take it out of its best topic."""
    row = locked_row(connection, form_id)
    if not (right_topic or row.topic or row.wrong_topics):
        raise InputError(f"Form {row.id} has no topic to be wrong. Name the right one.")
    wrong = {*(row.wrong_topics or ()), row.topic} - {None, right_topic}
    values = {"corrected_topic": right_topic, "wrong_topics": sorted(wrong), "corrected_at": now()}
    update_form(connection, row.id, values | {"correction": "wrong-topic"})


def undo_correction(connection: sa.Connection, form_id: int) -> None:
    update_form(connection, locked_row(connection, form_id).id, _UNCORRECTED)


def corrected_forms(connection: sa.Connection, topic: str) -> list[CorrectedForm]:
    """The forms that were put into a topic or taken out of it, in the order of correction."""
    corrected = WHOLE_FORMS.where(forms.c.corrected_at.is_not(None)).order_by(forms.c.corrected_at)
    return [
        CorrectedForm(entry_from(row), relevant=row.corrected_topic == topic)
        for row in connection.execute(corrected)
        if row.corrected_topic == topic or (topic in row.found_topics and is_rejected(row, topic))
    ]


def record_probe(connection: sa.Connection, form_id: int, works: bool, detail: str) -> None:
    """The result is kept until the next probe, or until the form's fingerprint changes."""
    values = {"probe_works": works, "probe_detail": detail[:_MAX_DETAIL], "probed_at": now()}
    update_form(connection, locked_row(connection, form_id).id, values)


def record_robots(connection: sa.Connection, form_id: int, allowed: bool) -> None:
    update_form(connection, locked_row(connection, form_id).id, {"robots_allowed": allowed})
