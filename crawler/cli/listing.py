"""The `search` and `export` commands of a `Listing`."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

import typer

from crawler.cli.options import Json, OpenCatalog, with_settings
from crawler.cli.output import Output, print_export, say, show_json

Site = Annotated[str, typer.Option("--site", metavar="HOST", help="Only on this site.")]

_FORMAT_HELP = "jsonl or csv. By default, what the file's name implies."


def add_listing_commands(
    group: typer.Typer,
    listing_path: str,
    show_row: Callable[[dict[str, Any]], None],
    *,
    words_help: str,
    newest: str,
    no_match: str,
) -> None:
    """`listing_path` is `module:NAME`, so that SQLAlchemy is imported only when a command runs."""
    plural = str(group.info.name)
    words_argument = typer.Argument(help=words_help, show_default=False)
    limit_option = typer.Option(min=1, max=1000, help=f"{plural.capitalize()} to list.")

    @group.command(help=f"Search the stored {plural}. With no words, list the {newest}.")
    @with_settings("db")
    def search(
        catalog: OpenCatalog,
        words: Annotated[list[str] | None, words_argument] = None,
        site: Site = "",
        limit: Annotated[int, limit_option] = 20,
        as_json: Json = False,
    ) -> None:
        found = resolve_name(listing_path).search(catalog, " ".join(words or ()), site, limit)
        if not found:
            say(no_match)
        if as_json:
            show_json(found)
        else:
            for row in found:
                show_row(row)

    filters = f"It takes the filters of `{plural} search`."

    @group.command(help=f"Write the stored {plural} for other tools. {filters}")
    @with_settings("db")
    def export(
        catalog: OpenCatalog,
        words: Annotated[list[str] | None, words_argument] = None,
        site: Site = "",
        format_name: Annotated[
            str | None, typer.Option("--format", metavar="FORMAT", help=_FORMAT_HELP)
        ] = None,
        output: Output = None,
    ) -> None:
        from crawler.exports.tabular import render_rows, row_format
        from crawler.operations.export import save_export

        listing = resolve_name(listing_path)
        chosen = row_format(format_name, output.suffix if output else "")
        rows = listing.matches(catalog, " ".join(words or ()), site)
        pieces = render_rows(chosen, listing.csv_columns, rows)
        if output and output != Path("-"):
            save_export(catalog, output, chain(chosen.file_mark, pieces))
            say(f"Wrote {output}.")
        else:
            print_export(pieces)
