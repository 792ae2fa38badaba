"""What the export commands share."""

import sys
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.output import say
from crawler.errors import FormscoutError

if TYPE_CHECKING:
    from crawler.catalog.store import Catalog
    from crawler.exports.formats import Format

Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="The file to write, in place of standard output."),
]
RowFormat = Annotated[
    str | None,
    typer.Option(
        "--format", metavar="FORMAT", help="jsonl or csv. By default, what the file's name implies."
    ),
]


def export_rows(
    db: str,
    format_name: str | None,
    output: Path | None,
    render: Callable[["Catalog", "Format"], Iterable[str]],
) -> None:
    from crawler.catalog.store import open_catalog
    from crawler.exports.tabular import row_format
    from crawler.operations.export import save_export

    chosen = row_format(format_name, output.suffix if output else "")
    with open_catalog(db) as catalog:
        pieces = render(catalog, chosen)
        if output and output != Path("-"):
            save_export(catalog, output, chain(chosen.file_mark, pieces))
            say(f"Wrote {output}.")
        else:
            print_export(pieces)


def print_export(pieces: Iterable[str]) -> None:
    try:
        with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as stream:
            stream.writelines(pieces)
    except BrokenPipeError:
        raise  # the reader has had enough, and Typer ends quietly
    except OSError as error:
        raise FormscoutError(f"The export was cut short: {error.strerror}.") from None
