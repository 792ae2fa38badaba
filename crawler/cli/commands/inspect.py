"""`inspect`."""

from typing import Annotated

import typer

from crawler.cli.options import FETCHING, Json, with_settings
from crawler.cli.output import say, show_json
from crawler.errors import FormscoutError, InputError
from crawler.net.messages import FetchError
from crawler.settings import Settings

app = typer.Typer()


@app.command(rich_help_panel="Read")
@with_settings(
    "db", *FETCHING, "browser", "max_body_bytes", "max_nesting", "max_links", "max_controls"
)
def inspect(
    settings: Settings,
    sources: Annotated[
        list[str],
        typer.Argument(metavar="FILE|URL...", help="Pages to read. `-` is standard input."),
    ],
    url: Annotated[
        str | None, typer.Option(metavar="BASE", help="The address that the files came from.")
    ] = None,
    topic: Annotated[
        str | None,
        typer.Option(help="A topic to try as well: a file, or a built-in or stored topic's name."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Read every form of some pages, and show how each was understood. Stores nothing."""
    from crawler.attributes.rows import reading_row
    from crawler.cli.reading_view import show_inspection
    from crawler.operations.inspect import builder_for, inspect_source
    from crawler.operations.page_loader import PageLoader

    builder = builder_for(topic, settings.db)
    failures: list[FormscoutError] = []
    with PageLoader(settings, url) as loader:
        for source in sources:
            try:
                inspection = inspect_source(source, loader, builder)
            except (InputError, FetchError) as error:
                failures.append(error)
                say(f"Error: {error}", "red")
                continue
            if as_json:
                show_json({"source": source} | reading_row(each) for each in inspection.readings)
            else:
                show_inspection(inspection)
            for note in inspection.notes:
                say(note, "yellow")
    if failures:
        raise typer.Exit(2 if any(isinstance(each, InputError) for each in failures) else 1)
