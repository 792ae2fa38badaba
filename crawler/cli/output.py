"""Printing. Results go to standard output and all else to standard error.

Much of the text comes from pages, so strings are never read as Rich markup, and control
characters never reach the terminal.
"""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from crawler.errors import FetchError, FormscoutError, InputError
from crawler.text import CONTROLS, encoded, json_line

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="The file to write, in place of standard output."),
]
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def guarded_output() -> Iterator[None]:
    """Neither a character that the locale lacks nor a full disk ends in a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            yield
        finally:
            print(end="", flush=True)
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        # Python would try the rest again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        what = error.filename or "The output"
        raise FormscoutError(f"{what} was cut short: {error.strerror}.") from None


def inert(value: object, style: str = "") -> Text:
    return Text(CONTROLS.sub("\ufffd", "" if value is None else str(value)), style)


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
    ascii_only = out.encoding != "utf-8"  # escapes read the same in every encoding
    for row in rows:
        print(json_line(row, ascii_only=ascii_only), end="", flush=True)


def for_each(sources: Iterable[str], work: Callable[[str], None]) -> None:
    """A source that cannot be read is reported, and sets the exit code. The others go on."""
    code = 0
    for source in sources:
        try:
            work(source)
        except (InputError, FetchError) as error:
            code = max(code, 2 if isinstance(error, InputError) else 1)
            say(f"Error: {error}", "red")
    raise typer.Exit(code)


def print_export(pieces: Iterable[str | bytes]) -> None:
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            stream.writelines(encoded(pieces))
    except BrokenPipeError:
        raise  # the reader has had enough, and Typer ends quietly
    except OSError as error:
        raise FormscoutError(f"The export was cut short: {error.strerror}.") from None
