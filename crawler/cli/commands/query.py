"""`query`, `probe` and `surface`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.options import FETCHING, Json, with_settings
from crawler.cli.output import say
from crawler.errors import FormscoutError, InputError
from crawler.settings import Settings

if TYPE_CHECKING:
    from crawler.querying.model import SourceReport

app = typer.Typer()

INCOMPLETE = 3  # the exit code, under --require-complete
SUBMITTING = ("db", *FETCHING, "allow_post", "browser", "download_timeout")

Criteria = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="ATTRIBUTE=VALUE...",
        help="Such as author=Austen, year=1800..1850 or date=2027-03-31. A field's name will do.",
        show_default=False,
    ),
]
OneForm = Annotated[int | None, typer.Option("--form", metavar="ID", help="One form.")]
RecordFormat = Annotated[
    str | None,
    typer.Option("--format", metavar="jsonl|csv", help="CSV has a column for each field."),
]
WholeTopic = Annotated[str | None, typer.Option("--topic", help="The forms of a topic.")]


@app.command(rich_help_panel="Query")
@with_settings(*SUBMITTING, "max_records", "max_result_pages", "max_sources", "require_complete")
def query(
    settings: Settings,
    criteria: Criteria = None,
    form_id: OneForm = None,
    topic: WholeTopic = None,
    url: Annotated[
        str | None,
        typer.Option("--url", metavar="URL", help="A page with a search form. Needs no catalog."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Ask only a topic's forms that take every criterion.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print the request.")] = False,
    as_json: Json = False,
    format_name: RecordFormat = None,
) -> None:
    """Submit a form, or all of a topic's at once, and read the results."""
    if [form_id is not None, bool(topic), bool(url)].count(True) != 1:
        raise InputError("Give one of --url URL, --form ID and --topic NAME.")
    from crawler.catalog.store import open_catalog
    from crawler.cli.query_view import choose_layout, show_events, show_plan, show_request
    from crawler.operations.query import plan_query, planned_request, query_form
    from crawler.operations.query_topic import plan_topic, query_topic
    from crawler.operations.query_url import choose_form, fit_criteria, query_reading
    from crawler.querying.model import UNCATALOGUED
    from crawler.sources.criteria import parse_criteria

    wanted, layout = parse_criteria(criteria or ()), choose_layout(format_name, as_json=as_json)
    if url:
        reading = choose_form(url, wanted, settings)
        if dry_run:
            fitted = fit_criteria(reading, wanted).criteria
            show_request(UNCATALOGUED, planned_request(reading, fitted), layout)
        else:
            _finish(show_events(query_reading(reading, wanted, settings), layout), settings)
        return
    with open_catalog(settings.db) as catalog:
        if form_id is not None and dry_run:
            show_request(form_id, plan_query(catalog, form_id, wanted), layout)
        elif form_id is not None:
            _finish(show_events(query_form(catalog, form_id, wanted, settings), layout), settings)
        elif topic and dry_run:
            show_plan(*plan_topic(catalog, topic, wanted, settings, strict=strict), layout)
        elif topic:
            events = query_topic(catalog, topic, wanted, settings, strict=strict)
            reports = show_events(events, layout, with_source=True)
            if not any(report.has_answered for report in reports):
                raise FormscoutError("No source answered.")
            _finish(reports, settings)


@app.command(rich_help_panel="Query")
@with_settings(*SUBMITTING)
def probe(
    settings: Settings, form_id: OneForm = None, topic: WholeTopic = None, as_json: Json = False
) -> None:
    """Try forms with a few queries each, and record whether they work."""
    if (form_id is None) == (not topic):
        raise InputError("Give either --form ID or --topic NAME.")
    from crawler.catalog.store import open_catalog
    from crawler.cli.query_view import show_probe
    from crawler.operations.probe import probe_form
    from crawler.operations.query_topic import topic_forms

    with open_catalog(settings.db) as catalog:
        if form_id is not None:
            show_probe(probe_form(catalog, form_id, settings), as_json=as_json)
            return
        # Listed first, so that no transaction stays open while the sites answer.
        for each, site in [(entry.id, entry.site) for entry in topic_forms(catalog, topic or "")]:
            try:
                show_probe(probe_form(catalog, each, settings), as_json=as_json)
            except FormscoutError as error:
                say(f"Form {each} ({site}) was not tried. {error}", "yellow")


@app.command(rich_help_panel="Query")
@with_settings(*SUBMITTING, "require_complete")
def surface(
    settings: Settings,
    form_id: Annotated[int, typer.Option("--form", metavar="ID", help="The form.")],
    criteria: Criteria = None,
    max_requests: Annotated[int, typer.Option(help="Requests to send at most.")] = 500,
    as_json: Json = False,
    format_name: RecordFormat = None,
) -> None:
    """List the records behind a form. Any criteria go with every query."""
    from crawler.catalog.store import open_catalog
    from crawler.cli.query_view import choose_layout, show_records, show_surfaced
    from crawler.operations.query import surface_form
    from crawler.sources.criteria import parse_criteria

    fixed, layout = parse_criteria(criteria or ()), choose_layout(format_name, as_json=as_json)
    with open_catalog(settings.db) as catalog:
        events = surface_form(catalog, form_id, fixed, settings, max_requests)
        [summary] = show_records(events, layout)
    show_surfaced(summary)
    _finish([summary.report], settings)
    if not summary.report.has_answered:
        raise typer.Exit(1)


def _finish(reports: Iterable["SourceReport"], settings: Settings) -> None:
    if settings.require_complete and any(report.complete is False for report in reports):
        raise typer.Exit(INCOMPLETE)
