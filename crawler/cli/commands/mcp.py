"""`mcp`."""

import typer

from crawler.cli.commands.query import SUBMITTING
from crawler.cli.options import with_settings
from crawler.settings import Settings

app = typer.Typer()


@app.command(rich_help_panel="Service")
@with_settings(*SUBMITTING, "max_result_pages", "max_sources")
def mcp(settings: Settings) -> None:
    """Let an agent find, read and query the catalog's forms: MCP on standard input and output."""
    from crawler.catalog.store import open_catalog
    from crawler.service.mcp_server import build_server

    with open_catalog(settings.db) as catalog:
        build_server(catalog, settings).run()
