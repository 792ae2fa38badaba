"""`worker`."""

from typing import Annotated

import typer

from crawler.cli.options import with_settings
from crawler.logs import set_up_logs
from crawler.settings import Settings

app = typer.Typer()


@app.command(rich_help_panel="Service")
@with_settings("db", "concurrency", "json_logs")
def worker(
    settings: Settings,
    until_idle: Annotated[
        bool, typer.Option("--until-idle", help="Exit when every queued crawl has ended.")
    ] = False,
) -> None:
    """Visit the sites of crawls that were queued with `crawl --queue`. Needs PostgreSQL."""
    from crawler.catalog.store import open_catalog
    from crawler.operations.crawl import run_worker

    set_up_logs(as_json=settings.json_logs, verbose=True)
    with open_catalog(settings.db, create=True) as catalog:
        run_worker(catalog, settings, until_idle=until_idle)
