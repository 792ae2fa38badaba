"""Records, and how their sources answered, on a terminal."""

import math
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import asdict
from enum import Enum, auto
from typing import TypeVar

from crawler.catalog.model import Entry
from crawler.cli.output import out, print_export, say, show, show_json
from crawler.errors import InputError
from crawler.exports.answers import record_row, records_as_csv
from crawler.exports.curl import curl_line
from crawler.exports.rows import form_row
from crawler.exports.tabular import row_format
from crawler.net.messages import Request
from crawler.operations.query import SurfacingSummary, planned_request
from crawler.querying.fitting import CriteriaFit
from crawler.querying.model import UNCATALOGUED, Events, SourcedRecord, SourceReport
from crawler.text import clip, plural

T = TypeVar("T")


class RecordLayout(Enum):
    TEXT = auto()
    JSONL = auto()
    CSV = auto()


def choose_layout(format_name: str | None, *, as_json: bool) -> RecordLayout:
    if format_name is None:
        return RecordLayout.JSONL if as_json else RecordLayout.TEXT
    layout = RecordLayout[row_format(format_name).name.upper()]
    if as_json and layout is not RecordLayout.JSONL:
        raise InputError(f"Give either --json or --format {format_name}.")
    return layout


def show_events(
    events: Events, layout: RecordLayout, *, with_source: bool = False
) -> list[SourceReport]:
    """Records as they come, and the reports together at the end."""
    reports = show_records(events, layout, with_source=with_source)
    for report in reports:
        show_report(report)
    return reports


def show_records(
    events: Generator[SourcedRecord | T, None, None],
    layout: RecordLayout,
    *,
    with_source: bool = False,
) -> list[T]:
    """Gives the other events. CSV waits for the last record, since any may bring a new column."""
    held: list[SourcedRecord] = []
    others: list[T] = []
    try:
        with closing(events):
            for event in events:
                if not isinstance(event, SourcedRecord):
                    others.append(event)
                elif layout is RecordLayout.CSV:
                    held.append(event)
                elif layout is RecordLayout.JSONL:
                    show_json([record_row(event)])
                else:
                    _show_record(event, with_source=with_source)
    finally:
        if layout is RecordLayout.CSV and (held or others):  # what Ctrl-C interrupts is not lost
            print_export(records_as_csv(held))
    return others


def _show_record(found: SourcedRecord, *, with_source: bool) -> None:
    record, width = found.record, max(40, 2 * out.width - 4)
    show(record.title, "bold")
    if labelled := " · ".join(f"{name}: {text}" for name, text in found.labelled.items()):
        show("  " + clip(labelled, width), "cyan")
    if text := found.description:
        show("  " + clip(text, width))
    source = f"(form {found.form}, {found.site})" if with_source else ""
    if record.url or source:
        show("  " + f"{record.url or ''} {source}".strip(), "dim")


def show_report(report: SourceReport) -> None:
    source = report.site if report.form == UNCATALOGUED else f"Form {report.form} ({report.site})"
    verbs = {"failed": " failed.", "skipped": " was not asked."}
    reason = report.reason
    if report.has_answered:
        reason = reason[0].lower() + reason[1:]
    line = f"{source}{verbs.get(report.outcome, ':')} {reason} {report.completeness.remedy()}"
    say(line.rstrip(), "" if report.complete else "yellow")
    if report.repeated:
        say(f"  {report.repeated:,} given by another form too.")
    for name, why in report.not_taken.items():
        say(f"  It could not take {name}. {why}", "yellow")
    for note in report.notes:
        say(f"  {note}", "yellow")


def show_plan(
    asked: Iterable[tuple[Entry, CriteriaFit]],
    skipped: Iterable[SourceReport],
    layout: RecordLayout,
) -> None:
    for entry, fit in asked:
        if entry.reading.form.needs_browser:
            say(f"Form {entry.id} would be sent by its page's script.")
        else:
            show_request(entry.id, planned_request(entry.reading, fit.criteria), layout)
    for report in skipped:
        show_report(report)


def show_request(form_id: int, request: Request, layout: RecordLayout) -> None:
    if layout is RecordLayout.JSONL:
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


def show_surfaced(summary: SurfacingSummary) -> None:
    show_report(summary.report)
    spent = f"{plural(summary.requests, 'request')} ({summary.queries:,} for a new query)"
    say(f"  {plural(summary.report.records, 'record')} from {spent}.")
    if coverage := summary.coverage:
        share = math.floor(100 * coverage.share)  # so that 100% means all
        say(f"  Coverage: {share}% of about {coverage.size:,}, going by {coverage.basis}.")
    elif summary.report.records and not summary.report.complete:
        say("  Coverage: unknown. The site gives no total, and the overlap tells too little.")
