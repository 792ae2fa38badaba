"""What the export commands share."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from crawler.errors import FormscoutError

Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="The file to write, in place of standard output."),
]


def print_export(pieces: Iterable[str]) -> None:
    try:
        with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as stream:
            stream.writelines(pieces)
    except BrokenPipeError:
        raise  # the reader has had enough, and Typer ends quietly
    except OSError as error:
        raise FormscoutError(f"The export was cut short: {error.strerror}.") from None
