"""Records and reports as JSON rows."""

from typing import Any

from pydantic import Field

from crawler.querying.model import Outcome, QueryResult, SourcedRecord, SourceReport
from crawler.rows import Row


class RecordRow(Row):
    form: int = Field(description="The source that gave it.")
    site: str
    title: str
    url: str | None
    text: str
    columns: dict[str, str] = Field(description="A table's cells, by heading.")
    not_taken: list[str] = Field(description="The criteria that its source could not apply.")


class SourceRow(Row):
    form: int
    site: str
    outcome: Outcome
    records: int
    more: bool = Field(description="A limit ended the reading.")
    detail: str
    not_taken: dict[str, str] = Field(description="Each criterion that it could not apply: why.")
    notes: list[str]
    repeated: int = Field(description="Those of its records that another source gave first.")


class QueryAnswer(Row):
    records: list[RecordRow]
    sources: list[SourceRow]


def record_row(found: SourcedRecord) -> dict[str, Any]:
    return RecordRow.of(found, **vars(found.record)).row()


def report_row(report: SourceReport) -> dict[str, Any]:
    return SourceRow.of(report).row()


def answer_row(answer: QueryResult) -> dict[str, Any]:
    return {
        "records": list(map(record_row, answer.records)),
        "sources": list(map(report_row, answer.reports)),
    }
