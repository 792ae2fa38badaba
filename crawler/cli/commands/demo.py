"""`demo`."""

from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Annotated

import typer

from crawler.cli.output import say, show
from crawler.logs import set_up_logs

app = typer.Typer()


@app.command(rich_help_panel="Crawl")
def demo(
    db: Annotated[str, typer.Option(help="The demo's own catalog.")] = "formscout-demo.db",
    stay: Annotated[
        bool, typer.Option("--stay", help="Keep the demo's sites up, so that you can query them.")
    ] = False,
) -> None:
    """Crawl a small bundled web on this machine for book searches, and show what was found."""
    from crawler.catalog.model import Query
    from crawler.catalog.store import open_catalog
    from crawler.cli.catalog_view import show_forms
    from crawler.cli.crawl_view import LiveProgress, show_summary
    from crawler.operations.catalog import iter_forms
    from crawler.operations.crawl import begin, run_crawl
    from crawler.operations.crawl_status import crawl_status
    from crawler.operations.demo import demo_spec

    set_up_logs()
    with demo_spec(db) as spec, open_catalog(db, create=True) as catalog:
        say(f"Crawling for books, from a directory of invented sites at {spec.seeds[0].url}")
        crawl_id = begin(catalog, spec, fresh=True).crawl_id
        with LiveProgress(crawl_status(catalog, crawl_id)) as live:
            run_crawl(catalog, crawl_id, spec.settings, live.update, live.found)
        show()
        show_summary(crawl_status(catalog, crawl_id))
        entries = sorted(iter_forms(catalog, Query(topic="books")), key=lambda entry: entry.id)
        show()
        show_forms(entries)
        _show_next_steps(db, entries[-1].id if entries else 1, stay)
        if stay:
            say("\nThe demo's sites stay up until you press Ctrl-C.")
            with suppress(KeyboardInterrupt):
                Event().wait()


def _show_next_steps(db: str, form_id: int, stay: bool) -> None:
    import shlex
    import shutil
    import sys

    here = Path(sys.executable).with_name("formscout")
    here = here.relative_to(Path.cwd()) if here.is_relative_to(Path.cwd()) else here
    program = "formscout" if shutil.which("formscout") else shlex.quote(str(here))
    show("\nTry next:", "bold")
    query = "query --topic books author=Austen --allow-private" if stay else "demo --stay"
    for command in ("search writer", f"show {form_id}", "status", query):
        show(f"  {program} {command} --db {shlex.quote(db)}")
    show("\nTo open this catalog in your browser:", "bold")
    show(f"  {program} serve --db {shlex.quote(db)}{' --allow-private' if stay else ''}")
