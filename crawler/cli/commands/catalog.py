"""`search`, `show` and `correct`."""

from contextlib import closing
from itertools import islice
from typing import Annotated, Literal

import typer

from crawler.cli import filters
from crawler.cli.options import Json, with_settings
from crawler.cli.output import say, show_json
from crawler.settings import Settings

app = typer.Typer()

FormId = Annotated[int, typer.Argument(metavar="ID", help="A form's ID, as `search` lists it.")]

_TABLE_ROWS = 50


@app.command(rich_help_panel="Catalog")
@with_settings("db")
def search(
    settings: Settings,
    words: filters.Words = None,
    topic: filters.TopicFilter = None,
    attributes: filters.AttributeFilter = None,
    site: filters.SiteFilter = None,
    status: filters.StatusFilter = "live",
    queryable: filters.QueryableFilter = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1, max=1000, help=f"Forms to list. By default {_TABLE_ROWS}, or all with --json."
        ),
    ] = None,
    offset: Annotated[int, typer.Option(min=0, max=10**9, help="Forms to pass over first.")] = 0,
    as_json: Json = False,
) -> None:
    """Find forms in the catalog, the best matches first."""
    from crawler.catalog.model import Query
    from crawler.catalog.store import open_catalog
    from crawler.cli.catalog_view import explain_nothing, show_results
    from crawler.exports.rows import form_row
    from crawler.operations.catalog import iter_forms, search_forms

    query = Query(" ".join(words or ()), topic, tuple(attributes or ()), site, status, queryable)
    with open_catalog(settings.db) as catalog:
        if as_json:
            with closing(iter_forms(catalog, query)) as found:
                show_json(map(form_row, islice(found, offset, limit and offset + limit)))
        elif (results := search_forms(catalog, query, limit or _TABLE_ROWS, offset)).total:
            show_results(results, offset)
        else:
            explain_nothing(query, results, search_forms(catalog, Query(), 0))


@app.command("show", rich_help_panel="Catalog")
@with_settings("db")
def show_form(settings: Settings, form_id: FormId, as_json: Json = False) -> None:
    """Show one form: what it asks for, how to call it, and its history."""
    from crawler.catalog.store import open_catalog
    from crawler.cli.catalog_view import show_entry
    from crawler.exports.rows import change_row, form_row
    from crawler.operations.catalog import form_history, get_form

    with open_catalog(settings.db) as catalog:
        entry, history = get_form(catalog, form_id), form_history(catalog, form_id)
    if as_json:
        show_json([form_row(entry) | {"history": list(map(change_row, history))}])
    else:
        show_entry(entry, history)


@app.command(rich_help_panel="Catalog")
@with_settings("db")
def correct(
    settings: Settings,
    form_id: FormId,
    verdict: Annotated[
        Literal["not-relevant", "wrong-topic", "undo"], typer.Argument(help="What is wrong.")
    ],
    topic: Annotated[str | None, typer.Option(help="With wrong-topic, the right one.")] = None,
) -> None:
    """Mark a form as not relevant or under the wrong topic. Later crawls keep to it."""
    from crawler.catalog.store import open_catalog
    from crawler.operations.catalog import correct_form

    with open_catalog(settings.db) as catalog:
        entry = correct_form(catalog, form_id, None if verdict == "undo" else verdict, topic)
    say(f"Form {entry.id} is {entry.status}, under {', '.join(entry.topics) or 'no topic'}.")
