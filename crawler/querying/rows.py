"""Records and reports as JSON rows. Users' scripts read these keys: never rename one."""

from dataclasses import asdict
from typing import Any

from crawler.querying.model import QueryResult, SourcedRecord, SourceReport


def record_row(found: SourcedRecord) -> dict[str, Any]:
    record = found.record
    return {
        "form": found.form,
        "site": found.site,
        "title": record.title,
        "url": record.url,
        "text": record.text,
        "columns": dict(record.columns),
        "not_taken": list(found.not_taken),
    }


def report_row(report: SourceReport) -> dict[str, Any]:
    return asdict(report) | {"notes": list(report.notes)}


def answer_row(answer: QueryResult) -> dict[str, Any]:
    return {
        "records": list(map(record_row, answer.records)),
        "sources": list(map(report_row, answer.reports)),
    }
