"""Records, and how their sources answered, on a terminal."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import asdict
from typing import TYPE_CHECKING

from crawler.catalog.model import Entry
from crawler.cli.output import out, say, show, show_json
from crawler.exports.curl import curl_line
from crawler.exports.rows import form_row
from crawler.net.messages import Request
from crawler.querying.model import SourcedRecord, SourceReport, record_row
from crawler.settings import flag
from crawler.text import clip, plural

if TYPE_CHECKING:
    from crawler.operations.query import SurfacingSummary


def show_events(
    events: Generator[SourcedRecord | SourceReport, None, None],
    *,
    as_json: bool,
    with_source: bool = False,
) -> list[SourceReport]:
    """Records as they come, and the reports together at the end."""
    reports = []
    with closing(events):
        for event in events:
            if isinstance(event, SourceReport):
                reports.append(event)
            else:
                show_record(event, as_json=as_json, with_source=with_source)
    for report in reports:
        show_report(report)
    return reports


def show_record(found: SourcedRecord, *, as_json: bool, with_source: bool = False) -> None:
    if as_json:
        show_json([record_row(found)])
        return
    record = found.record
    show(record.title, "bold")
    if text := record.summary:
        show("  " + clip(text, max(40, 2 * out.width - 4)))
    source = f"(form {found.form}, {found.site})" if with_source else ""
    if record.url or source:
        show("  " + f"{record.url or ''} {source}".strip(), "dim")


def show_report(report: SourceReport) -> None:
    source = f"Form {report.form} ({report.site})"
    if report.outcome in ("failed", "skipped"):
        verb = "failed" if report.outcome == "failed" else "was not asked"
        say(f"{source} {verb}. {report.detail}", "yellow")
    else:
        count = plural(report.records, "record") if report.records else "no results"
        count += f", {report.repeated:,} given by another form too" if report.repeated else ""
        limits = f"There are more: raise {flag('max_records')} and {flag('max_result_pages')}."
        say(f"{source}: {count}. {report.detail or (limits if report.more else '')}".rstrip())
    for name, why in report.not_taken.items():
        say(f"  It could not take {name}. {why}", "yellow")
    for note in report.notes:
        say(f"  {note}", "yellow")


def show_request(form_id: int, request: Request, *, as_json: bool) -> None:
    if as_json:
        show_json([{"form": form_id, **asdict(request)}])
    else:
        show(curl_line(request))


def show_probe(entry: Entry, *, as_json: bool) -> None:
    if as_json:
        show_json([form_row(entry)])
    elif probe := entry.probe:
        show(
            f"Form {entry.id} ({entry.site}) {'works' if probe.works else 'failed'}. {probe.detail}"
        )


def show_surfaced(summary: "SurfacingSummary") -> None:
    end = "Nothing more was turning up." if summary.exhausted else "For more, raise --max-requests."
    spent = f"{plural(summary.requests, 'request')} ({summary.queries:,} for a new query)"
    say(f"{plural(summary.records, 'record')} from {spent}. {end}")
