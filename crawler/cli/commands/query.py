"""`query`."""

from contextlib import closing
from dataclasses import asdict
from typing import Annotated

import typer

from crawler.cli.options import FETCHING, Json, with_settings
from crawler.cli.output import show, show_json
from crawler.settings import Settings

app = typer.Typer()

SUBMITTING = ("db", *FETCHING, "allow_post", "browser", "download_timeout")

Criteria = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="ATTRIBUTE=VALUE...",
        help="Such as author=Austen, year=1800..1850 or date=2027-03-31. A field's name will do.",
        show_default=False,
    ),
]


@app.command(rich_help_panel="Query")
@with_settings(*SUBMITTING, "max_records", "max_result_pages")
def query(
    settings: Settings,
    form_id: Annotated[int, typer.Option("--form", metavar="ID", help="The form to ask.")],
    criteria: Criteria = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print the request.")] = False,
    as_json: Json = False,
) -> None:
    """Submit a form, and read its results."""
    from crawler.catalog.store import open_catalog
    from crawler.cli.query_view import show_record, show_report
    from crawler.exports.curl import curl_line
    from crawler.operations.query import plan_query, query_form
    from crawler.querying.criteria import parse_criteria
    from crawler.querying.model import Report
    from crawler.querying.rows import record_row

    wanted = parse_criteria(criteria or ())
    with open_catalog(settings.db) as catalog:
        if dry_run:
            request = plan_query(catalog, form_id, wanted)
            if as_json:
                show_json([{"form": form_id, **asdict(request)}])
            else:
                show(curl_line(request))
            return
        with closing(query_form(catalog, form_id, wanted, settings)) as events:
            for event in events:
                if isinstance(event, Report):
                    show_report(event)
                elif as_json:
                    show_json([record_row(event)])
                else:
                    show_record(event)
