"""CSV, one form to a row, in which no cell can act as a spreadsheet formula."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator

from crawler.catalog.model import Entry
from crawler.exports.formats import LeftOut
from crawler.rows import timestamp

_MAX_CELL = 32_000  # Excel spills a longer text into the next row
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
# Where the list separator is a semicolon, a spreadsheet starts a cell after each one.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@＝＋－＠])')

_COLUMNS: dict[str, Callable[[Entry], object]] = {
    "id": lambda entry: entry.id,
    "site": lambda entry: entry.site,
    "title": lambda entry: entry.title,
    "page_url": lambda entry: entry.reading.form.page_url,
    "kind": lambda entry: entry.reading.form.kind,
    "topic": lambda entry: entry.topic,
    "topics": lambda entry: ", ".join(entry.topics),
    "attributes": lambda entry: ", ".join(each.name for each in entry.reading.attributes),
    "fields": lambda entry: ", ".join(each.name for each in entry.reading.form.fields if each.name),
    "method": lambda entry: entry.reading.form.request.method,
    "url": lambda entry: entry.reading.form.request.url,
    "body": lambda entry: entry.reading.form.request.body,
    "status": lambda entry: entry.status,
    "queryable": lambda entry: "false" if entry.obstacle else "true",
    "obstacle": lambda entry: entry.obstacle,
    "noindex": lambda entry: "true" if entry.noindex else "false",
    "reason": lambda entry: entry.reason,
    "first_seen": lambda entry: timestamp(entry.first_seen),
    "last_seen": lambda entry: timestamp(entry.last_seen),
}


def render(entries: Iterable[Entry], left_out: list[LeftOut]) -> Iterator[str]:
    return table(_COLUMNS, ([cell(entry) for cell in _COLUMNS.values()] for entry in entries))


def table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    yield _line(headings)
    for row in rows:
        yield _line(map(_cell, row))


def _cell(value: object) -> str:
    text = _CONTROLS.sub(" ", "" if value is None else str(value)[:_MAX_CELL])
    return _FORMULA.sub(r"\1'", text)[:_MAX_CELL]


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()
