"""`search`, `show`, `correct` and `export`."""

from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import typer

from crawler.cli.options import Json, OpenCatalog, with_settings
from crawler.cli.output import Output, print_export, say, show_json
from crawler.exports.formats import FORMATS, format_for_name
from crawler.text import plural

app = typer.Typer()

FormId = Annotated[int, typer.Argument(metavar="ID", help="A form's ID, as `search` lists it.")]

_TABLE_ROWS = 50
_FORMAT_HELP = f"One of {', '.join(FORMATS)}. By default, what the file's name implies, or jsonl."

Words = Annotated[
    list[str] | None,
    typer.Argument(help="Words that a form must have. Synonyms count.", show_default=False),
]
TopicFilter = Annotated[
    str | None, typer.Option("--topic", metavar="NAME", help="Only forms of this topic.")
]
AttributeFilter = Annotated[
    list[str] | None,
    typer.Option(
        "--attribute", metavar="NAME", help="Only forms that ask for this. Repeat it for several."
    ),
]
SiteFilter = Annotated[
    str | None, typer.Option("--site", metavar="HOST", help="Only forms on this site.")
]
StatusFilter = Annotated[
    Literal["live", "gone", "not-relevant", "all"],
    typer.Option("--status", case_sensitive=False, help="Only forms of this status."),
]
QueryableFilter = Annotated[
    bool | None,
    typer.Option(
        "--queryable/--not-queryable",
        help="Only forms that can be queried, or only those that cannot.",
        show_default=False,
    ),
]


@app.command(rich_help_panel="Catalog")
@with_settings("db")
def search(
    catalog: OpenCatalog,
    words: Words = None,
    topic: TopicFilter = None,
    attributes: AttributeFilter = None,
    site: SiteFilter = None,
    status: StatusFilter = "live",
    queryable: QueryableFilter = None,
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
    from crawler.cli.catalog_view import explain_nothing, show_results
    from crawler.exports.rows import form_row
    from crawler.operations.catalog import iter_forms, search_forms

    query = Query(" ".join(words or ()), topic, tuple(attributes or ()), site, status, queryable)
    if as_json:
        with closing(iter_forms(catalog, query)) as found:
            show_json(map(form_row, islice(found, offset, limit and offset + limit)))
    elif (results := search_forms(catalog, query, limit or _TABLE_ROWS, offset)).total:
        show_results(results, offset)
    else:
        explain_nothing(query, results, search_forms(catalog, Query(), 0))


@app.command("show", rich_help_panel="Catalog")
@with_settings("db")
def show_form(catalog: OpenCatalog, form_id: FormId, as_json: Json = False) -> None:
    """Show one form: what it asks for, how to call it, and its history."""
    from crawler.cli.catalog_view import show_entry
    from crawler.exports.rows import change_row, form_row
    from crawler.operations.catalog import form_history, get_form

    entry, history = get_form(catalog, form_id), form_history(catalog, form_id)
    if as_json:
        show_json([form_row(entry) | {"history": list(map(change_row, history))}])
    else:
        show_entry(entry, history)


@app.command(rich_help_panel="Catalog")
@with_settings("db")
def correct(
    catalog: OpenCatalog,
    form_id: FormId,
    verdict: Annotated[
        Literal["not-relevant", "wrong-topic", "undo"], typer.Argument(help="What is wrong.")
    ],
    topic: Annotated[str | None, typer.Option(help="With wrong-topic, the right one.")] = None,
) -> None:
    """Mark a form as not relevant or under the wrong topic. Later crawls keep to it."""
    from crawler.operations.catalog import correct_form

    entry = correct_form(catalog, form_id, None if verdict == "undo" else verdict, topic)
    say(f"Form {entry.id} is {entry.status}, under {', '.join(entry.topics) or 'no topic'}.")


@app.command(rich_help_panel="Catalog")
@with_settings("db")
def export(
    catalog: OpenCatalog,
    words: Words = None,
    format_name: Annotated[
        str | None, typer.Option("--format", metavar="FORMAT", help=_FORMAT_HELP)
    ] = None,
    output: Output = None,
    topic: TopicFilter = None,
    attributes: AttributeFilter = None,
    site: SiteFilter = None,
    status: StatusFilter = "live",
    queryable: QueryableFilter = None,
) -> None:
    """Write the catalog's forms for other tools. It takes the filters of `search`."""
    from crawler.catalog.model import Query
    from crawler.operations.export import Export

    query = Query(" ".join(words or ()), topic, tuple(attributes or ()), site, status, queryable)
    format_name = format_name or format_for_name(output.name if output else "").name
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
