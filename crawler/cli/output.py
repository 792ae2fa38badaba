"""Printing. Results go to standard output and all else to standard error.

Much of the text comes from pages, so strings are never read as Rich markup, and control
characters never reach the terminal.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from crawler.logs import CONTROLS

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def inert(value: object, style: str = "") -> Text:
    return Text(CONTROLS.sub("\ufffd", "" if value is None else str(value)), style)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clip(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def show(value: object = "", style: str = "") -> None:
    """Print a line of a result."""
    out.print(inert(value, style), soft_wrap=True)


def say(value: object, style: str = "") -> None:
    """Print a line that is not a result."""
    err.print(inert(value, style), soft_wrap=True)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in headings:
        table.add_column(inert(heading), overflow="fold")
    for row in rows:
        table.add_row(*map(inert, row))
    out.print(table)


def show_json(rows: Iterable[Mapping[str, Any]]) -> None:
    """Print JSON Lines, each as soon as it is known."""
    for row in rows:
        line = json.dumps(row, ensure_ascii=False)
        print(CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", line), flush=True)
