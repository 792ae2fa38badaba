"""What a query asks and what it brings, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field

from crawler.records.model import Record
from crawler.rows import Row

Criteria = Mapping[str, str | Sequence[str]]  # by attribute or field name

Outcome = Literal["records", "no-results", "failed", "skipped"]


@dataclass(frozen=True)
class SourcedRecord:
    """A record, and the source that gave it."""

    form: int
    site: str
    record: Record
    not_taken: tuple[str, ...] = ()  # criteria that the source could not apply


@dataclass(frozen=True)
class SourceReport:
    """How one source answered."""

    form: int
    site: str
    outcome: Outcome
    records: int = 0
    more: bool = False  # a limit ended the reading
    detail: str = ""  # why it failed or was skipped
    not_taken: Mapping[str, str] = field(default_factory=dict)  # each criterion, and why
    notes: tuple[str, ...] = ()  # how a criterion was adapted to the form
    repeated: int = 0  # of its records, those that another source had given already


@dataclass(frozen=True)
class QueryResult:
    records: tuple[SourcedRecord, ...]
    reports: tuple[SourceReport, ...]  # one for each source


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
