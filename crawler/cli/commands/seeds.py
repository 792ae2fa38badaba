"""`seeds discover`."""

from dataclasses import asdict
from typing import Annotated

import typer

from crawler.cli.options import FETCHING, Json, with_settings
from crawler.cli.output import say, show, show_json
from crawler.settings import Settings

seeds = typer.Typer(no_args_is_help=True, help="Find sites to start a crawl from.")
app = typer.Typer()
app.add_typer(seeds, name="seeds", rich_help_panel="Crawl")


@seeds.command()
@with_settings(*FETCHING, "max_searches", "allow_hosts", "deny_hosts")
def discover(
    settings: Settings,
    topic: Annotated[str, typer.Argument(help="A built-in topic, a topic file, or any.")],
    like: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SITE",
            help="Look for pages that mention this site, in place of the topic's own seeds. "
            "May be repeated.",
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Ask search engines for a topic's sites, and print them as a file for crawl --seeds.

    Set up an engine with FORMSCOUT_SEARXNG_URL, FORMSCOUT_BRAVE_KEY or FORMSCOUT_WIKIPEDIA_URL.
    """
    from crawler.operations.discover import discover_seeds

    discovery = discover_seeds(topic, settings, like or ())
    if json:
        show_json(map(asdict, discovery.found))
    else:
        for found in discovery.found:
            note = found.title or found.snippet
            show(f"{found.url}  # {note}" if note else found.url)
    for warning in discovery.warnings:
        say(f"Warning: {warning}", style="yellow")
    say(f"Queries asked: {len(discovery.asked)}. Sites found: {len(discovery.found)}.")
