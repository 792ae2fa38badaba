"""Records, and how their sources answered, on a terminal."""

from textwrap import shorten

from crawler.cli.output import out, say, show
from crawler.querying.model import Found, Report
from crawler.settings import flag


def show_record(found: Found, *, with_source: bool = False) -> None:
    record = found.record
    width = max(40, 2 * (out.width - 2))
    show(record.title, "bold")
    cells = [f"{name}: {text}" for name, text in record.columns.items() if text != record.title]
    text = " · ".join(cells) or record.text.removeprefix(record.title).strip()
    if text:
        show(
            "  " + (shorten(text, width, placeholder="…") if " " in text[:width] else text[:width])
        )
    source = f"(form {found.form}, {found.site})" if with_source else ""
    if record.url or source:
        show(f"  {record.url or ''} {source}".rstrip(), "dim")


def show_report(report: Report) -> None:
    source = f"Form {report.form} ({report.site})"
    if report.outcome in ("failed", "skipped"):
        verb = "failed" if report.outcome == "failed" else "was not asked"
        say(f"{source} {verb}. {report.detail}", "yellow")
    else:
        count = f"{report.records:,} record{'' if report.records == 1 else 's'}"
        limits = f"There are more: raise {flag('max_records')} and {flag('max_result_pages')}."
        rest = report.detail or (limits if report.more else "")
        say(f"{source}: {count if report.records else 'no results'}. {rest}".rstrip())
    for name, why in report.not_taken.items():
        say(f"  It could not take {name}. {why}", "yellow")
    for note in report.notes:
        say(f"  {note}", "yellow")
