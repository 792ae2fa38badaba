"""Harvests, stored records and their changes as JSON rows. Users' scripts read these keys."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from crawler.catalog.harvests import ACTIVE, Harvest, HarvestState
from crawler.catalog.record_history import RecordChange
from crawler.catalog.record_search import RecordGroup
from crawler.catalog.records import RecordChangeKind, StoredRecord
from crawler.exports.answers import FieldRow
from crawler.querying.completeness import REMEDIES, Cause, tally
from crawler.querying.coverage import Basis
from crawler.querying.model import SourceReport
from crawler.records.model import Total, TotalKind
from crawler.rows import Row, Time

_GO_ON = "Harvest it again to go on."
_REMEDIES = REMEDIES | {
    Cause.REQUEST_LIMIT: _GO_ON,
    Cause.SITE_LIMIT: "",
    Cause.SCRIPT_PAGER: "",
    Cause.FAILURE: "Harvest it again later.",
}


class HarvestRow(Row):
    id: int | None = Field(description="Null for a source that was skipped.")
    form: int
    site: str
    criteria: dict[str, list[str]] = Field({})
    state: HarvestState | Literal["skipped"]
    method: str | None = Field(None, description="changes, paging, splitting or surfacing.")
    details: bool = Field(False, description="Whether it reads each record's own page.")
    records: int = Field(0, description="Those that it has seen.")
    total: int | None = Field(None, description="How many there are, as claimed or estimated.")
    coverage: float | None = Field(None, description="The share that it has seen, from 0 to 1.")
    complete: bool | None = Field(description="Whether it saw all. Null if there is no telling.")
    new: int = 0
    changed: int = 0
    gone: int = 0
    requests: int = 0
    pages_read: int = Field(0, description="Of the records' own pages.")
    pages_wanted: int = 0
    reason: str = Field(description="Such as: Got 10 of 37 records. Page 2 failed.")
    cause: Cause | None
    remedy: str
    schedule: int | None = None
    started_at: Time | None = None
    ended_at: Time | None = None


class StoredRecordRow(Row):
    id: str = Field(description="It stays the same for as long as its source has it.")
    form: int = Field(description="Its source.")
    site: str
    title: str
    url: str | None
    text: str
    columns: dict[str, str] = Field(description="A table's cells, by heading.")
    fields: dict[str, FieldRow]
    change: RecordChangeKind = Field(description="The last thing that happened to it.")
    changed_at: Time
    first_seen: Time
    last_seen: Time


class HoldingRow(Row):
    id: str
    form: int
    site: str
    url: str | None


class FoundRecordRow(StoredRecordRow):
    sources: list[HoldingRow] = Field(description="It, and those with its ISBN, DOI or address.")


class RecordChangeRow(Row):
    id: int
    kind: RecordChangeKind
    at: Time
    harvest: int
    schedule: int | None
    criteria: dict[str, list[str]] = Field(description="Those of the harvest.")
    record: StoredRecordRow = Field(description="As it is now.")


def harvest_row(harvest: Harvest | SourceReport) -> dict[str, Any]:
    if isinstance(harvest, SourceReport):
        verdict = harvest.completeness
        skipped = {"id": None, "state": "skipped", "remedy": verdict.remedy(), **vars(verdict)}
        return HarvestRow.of(harvest, **skipped, reason=verdict.why, total=None).row()
    size = harvest.size if (harvest.size or 0) >= harvest.records else None
    remedy = _REMEDIES[Cause(harvest.cause)] if harvest.cause else ""
    return HarvestRow.of(
        harvest,
        form=harvest.form_id,
        schedule=harvest.schedule_id,
        total=size,
        coverage=1.0 if harvest.complete else harvest.records / size if size else None,
        reason=_reason(harvest, size),
        remedy=remedy or (_GO_ON if harvest.state is HarvestState.STOPPED else ""),
    ).row()


def _reason(harvest: Harvest, size: int | None) -> str:
    kind = TotalKind.ESTIMATE if harvest.size_basis == Basis.OVERLAP else TotalKind.EXACT
    got = tally(harvest.records, Total(size, kind) if size else None)
    if harvest.state is HarvestState.FAILED:
        return harvest.why
    return f"Got {got}{' so far' * (harvest.state in ACTIVE)}. {harvest.why}".strip()


def stored_row(record: StoredRecord) -> dict[str, Any]:
    return StoredRecordRow.of(record).row()


def found_row(group: RecordGroup) -> dict[str, Any]:
    """Fields that the first lacks are taken from the others."""
    members = [group.record, *group.others]
    fields: Mapping[str, Any] = group.record.fields
    for other in group.others:
        fields = {**fields, **{k: v for k, v in other.fields.items() if k not in fields}}
    return FoundRecordRow.of(group.record, fields=fields, sources=members).row()


def record_change_row(change: RecordChange) -> dict[str, Any]:
    return RecordChangeRow.of(change).row()
