"""Forms and other rows as JSON Lines, or as CSV in which no cell can act as a formula."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from crawler.catalog.model import Entry
from crawler.exports.formats import Format, LeftOut, find_format
from crawler.exports.rows import form_row
from crawler.logs import CONTROLS
from crawler.rows import timestamp

ROW_FORMATS = ("jsonl", "csv")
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


def forms_as_jsonl(entries: Iterable[Entry], left_out: list[LeftOut]) -> Iterator[str]:
    return _json_lines(map(form_row, entries))


def forms_as_csv(entries: Iterable[Entry], left_out: list[LeftOut]) -> Iterator[str]:
    return _table(_COLUMNS, ([cell(entry) for cell in _COLUMNS.values()] for entry in entries))


def row_format(name: str | None, suffix: str = "") -> Format:
    """The one named; else what a file's suffix implies; else JSON Lines."""
    name = name or ("csv" if suffix.lower() == ".csv" else "jsonl")
    return find_format(name.lower(), ROW_FORMATS)


def render_rows(
    chosen: Format, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]
) -> Iterator[str]:
    """JSON Lines has the whole of each row, and CSV its `columns`."""
    if chosen.name == "jsonl":
        return _json_lines(rows)
    return _table(columns, ([_flat(row[column]) for column in columns] for row in rows))


def _flat(value: object) -> object:
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {each}" for key, each in value.items())
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else value


def _json_lines(rows: Iterable[Mapping[str, object]]) -> Iterator[str]:
    for row in rows:
        line = json.dumps(row, ensure_ascii=False)
        # JSON allows these unescaped, but terminals act on some and line readers split at others.
        line = line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
        yield CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"


def _table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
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
