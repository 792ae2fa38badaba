"""What a query asks and what it brings, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from crawler.catalog.result_paths import ResultPaths
from crawler.errors import FormscoutError
from crawler.net.messages import Request

Criteria = Mapping[str, str | Sequence[str]]  # by attribute or field name

Outcome = Literal["records", "no-results", "failed", "skipped"]


class ReplyError(FormscoutError):
    """The site answered, but with an error and not with results."""


@dataclass(frozen=True)
class Record:
    title: str
    url: str | None
    text: str
    columns: Mapping[str, str] = field(default_factory=dict)  # a table's cells, by heading
    key: tuple[str, str] = ("", "")  # equal for one record under two queries

    @property
    def summary(self) -> str:
        """What it says besides its title."""
        cells = (f"{name}: {t}" for name, t in self.columns.items() if t and t != self.title)
        return " · ".join(cells) or self.text.removeprefix(self.title).strip()


@dataclass(frozen=True)
class ResultPage:
    records: tuple[Record, ...] = ()
    next: Request | None = None
    paths: ResultPaths | None = None
    says_empty: bool = False  # in words, and not only by showing nothing


@dataclass(frozen=True)
class Found:
    """A record, and the source that gave it."""

    form: int
    site: str
    record: Record
    not_taken: tuple[str, ...] = ()  # criteria that the source could not apply


@dataclass(frozen=True)
class Report:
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
class Answer:
    records: tuple[Found, ...]
    reports: tuple[Report, ...]  # one for each source
