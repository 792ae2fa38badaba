"""`export`."""

from pathlib import Path
from typing import Annotated

import typer

from crawler.cli import filters
from crawler.cli.exporting import Output, print_export
from crawler.cli.options import with_settings
from crawler.cli.output import plural, say
from crawler.exports.formats import FORMATS, format_for_name
from crawler.settings import Settings

app = typer.Typer()

_FORMAT_HELP = f"One of {', '.join(FORMATS)}. By default, what the file's name implies, or jsonl."


@app.command(rich_help_panel="Catalog")
@with_settings("db")
def export(
    settings: Settings,
    words: filters.Words = None,
    format_name: Annotated[
        str | None, typer.Option("--format", metavar="FORMAT", help=_FORMAT_HELP)
    ] = None,
    output: Output = None,
    topic: filters.TopicFilter = None,
    attributes: filters.AttributeFilter = None,
    site: filters.SiteFilter = None,
    status: filters.StatusFilter = "live",
    queryable: filters.QueryableFilter = None,
) -> None:
    """Write the catalog's forms for other tools. It takes the filters of `search`."""
    from crawler.catalog.model import Query
    from crawler.catalog.store import open_catalog
    from crawler.operations.export import Export

    query = Query(" ".join(words or ()), topic, tuple(attributes or ()), site, status, queryable)
    format_name = format_name or format_for_name(output.name if output else "").name
    with open_catalog(settings.db) as catalog:
        made = Export(catalog, query, format_name)
        if output and output != Path("-"):
            made.save(output)
            say(f"Wrote {plural(made.written, 'form')} to {output}.")
        else:
            print_export(made.text())
            if not made.written and not made.left_out:
                say("No form matches.")
    for form in made.left_out:
        say(str(form), style="yellow")
