"""`inspect`."""

from typing import Annotated

import typer

from crawler.cli.options import FETCHING, PAGE_LIMITS, BaseUrl, Json, PageSources, with_settings
from crawler.cli.output import for_each, say, show_json
from crawler.settings import Settings

app = typer.Typer()


@app.command(rich_help_panel="Read")
@with_settings("db", *FETCHING, "browser", "max_body_bytes", *PAGE_LIMITS)
def inspect(
    settings: Settings,
    sources: PageSources,
    url: BaseUrl = None,
    topic: Annotated[
        str | None,
        typer.Option(help="A topic to try as well: a file, or a built-in or stored topic's name."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Read every form of some pages, and show how each was understood. Stores nothing."""
    from crawler.attributes.model import reading_row
    from crawler.cli.reading_view import show_inspection
    from crawler.operations.inspect import builder_for, inspect_source
    from crawler.operations.page_loader import PageLoader

    def show_source(source: str) -> None:
        inspection = inspect_source(source, loader, builder)
        if as_json:
            show_json({"source": source} | reading_row(each) for each in inspection.readings)
        else:
            show_inspection(inspection)
        for note in inspection.notes:
            say(note, "yellow")

    builder = builder_for(topic, settings.db)
    with PageLoader(settings, url) as loader:
        for_each(sources, show_source)
