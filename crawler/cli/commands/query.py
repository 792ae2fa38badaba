"""`query`, `probe` and `surface`."""

from contextlib import closing
from typing import Annotated

import typer

from crawler.cli.options import FETCHING, Json, with_settings
from crawler.cli.output import say
from crawler.errors import FormscoutError, InputError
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
OneForm = Annotated[int | None, typer.Option("--form", metavar="ID", help="One form.")]
WholeTopic = Annotated[str | None, typer.Option("--topic", help="The forms of a topic.")]


@app.command(rich_help_panel="Query")
@with_settings(*SUBMITTING, "max_records", "max_result_pages", "max_sources")
def query(
    settings: Settings,
    criteria: Criteria = None,
    form_id: OneForm = None,
    topic: WholeTopic = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Ask only a topic's forms that take every criterion.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print the request.")] = False,
    as_json: Json = False,
) -> None:
    """Submit a form, or all of a topic's at once, and read the results."""
    _one_of(form_id, topic)
    from crawler.catalog.store import open_catalog
    from crawler.cli.query_view import show_events, show_report, show_request
    from crawler.operations.query import plan_query, query_form
    from crawler.operations.query_topic import plan_topic, query_topic
    from crawler.querying.criteria import parse_criteria

    wanted = parse_criteria(criteria or ())
    with open_catalog(settings.db) as catalog:
        if form_id is not None and dry_run:
            show_request(form_id, plan_query(catalog, form_id, wanted), as_json=as_json)
        elif form_id is not None:
            show_events(query_form(catalog, form_id, wanted, settings), as_json=as_json)
        elif topic and dry_run:
            asked, skipped = plan_topic(catalog, topic, wanted, settings, strict=strict)
            for entry, fit in asked:
                if entry.reading.form.needs_browser:
                    say(f"Form {entry.id} would be sent by its page's script.")
                else:
                    request = plan_query(catalog, entry.id, fit.criteria)
                    show_request(entry.id, request, as_json=as_json)
            for report in skipped:
                show_report(report)
        elif topic:
            events = query_topic(catalog, topic, wanted, settings, strict=strict)
            reports = show_events(events, as_json=as_json, with_source=True)
            if all(report.outcome in ("failed", "skipped") for report in reports):
                raise FormscoutError("No source answered.")


@app.command(rich_help_panel="Query")
@with_settings(*SUBMITTING)
def probe(
    settings: Settings, form_id: OneForm = None, topic: WholeTopic = None, as_json: Json = False
) -> None:
    """Try forms with a few queries each, and record whether they work."""
    _one_of(form_id, topic)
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
@with_settings(*SUBMITTING)
def surface(
    settings: Settings,
    form_id: Annotated[int, typer.Option("--form", metavar="ID", help="The form.")],
    criteria: Criteria = None,
    max_requests: Annotated[int, typer.Option(help="Requests to send at most.")] = 500,
    as_json: Json = False,
) -> None:
    """List the records behind a form. Any criteria go with every query."""
    from crawler.catalog.store import open_catalog
    from crawler.cli.query_view import show_record, show_surfaced
    from crawler.operations.query import SurfacingSummary, surface_form
    from crawler.querying.criteria import parse_criteria

    fixed = parse_criteria(criteria or ())
    with (
        open_catalog(settings.db) as catalog,
        closing(surface_form(catalog, form_id, fixed, settings, max_requests)) as events,
    ):
        for event in events:
            if isinstance(event, SurfacingSummary):
                show_surfaced(event)
            else:
                show_record(event, as_json=as_json)


def _one_of(form_id: int | None, topic: str | None) -> None:
    if (form_id is None) == (not topic):
        raise InputError("Give either --form ID or --topic NAME.")
