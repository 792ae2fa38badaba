"""What a query asks and what it brings, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from crawler.records.model import Record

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
