"""Rows that are not forms, as JSON Lines or CSV."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from crawler.errors import InputError
from crawler.exports import csv, jsonl
from crawler.exports.formats import FORMATS, Format

ROW_FORMATS = ("jsonl", "csv")


def row_format(name: str | None, suffix: str = "") -> Format:
    """The one named; else what a file's suffix implies; else JSON Lines."""
    name = (name or ("csv" if suffix.lower() == ".csv" else "jsonl")).lower()
    if name not in ROW_FORMATS:
        raise InputError(f"There is no format {name!r}. Choose from {', '.join(ROW_FORMATS)}.")
    return FORMATS[name]


def render_rows(
    chosen: Format, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]
) -> Iterator[str]:
    """JSON Lines has the whole of each row, and CSV its `columns`."""
    if chosen.name == "jsonl":
        return jsonl.lines(rows)
    return csv.table(columns, ([_flat(row[column]) for column in columns] for row in rows))


def _flat(value: object) -> object:
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {each}" for key, each in value.items())
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else value
