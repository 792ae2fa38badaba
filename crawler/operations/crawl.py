"""Starting, stopping and resuming crawls, in this process or in a child."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass

from crawler.catalog import crawls
from crawler.catalog.crawl_locks import running
from crawler.catalog.store import Catalog
from crawler.errors import InputError
from crawler.settings import TABLE, Settings, variable
from crawler.spiders.lifecycle import AlreadyRunningError, begin, is_alive, restart
from crawler.spiders.order import Order, read_order

__all__ = ["Order", "begin", "read_order"]


@dataclass(frozen=True)
class Progress:
    pages: int
    visiting: list[str]


@dataclass(frozen=True)
class Found:
    id: int
    is_new: bool
    page_url: str
    attributes: list[str]


def run_crawl(
    catalog: Catalog,
    crawl_id: int,
    settings: Settings,
    on_progress: Callable[[Progress], None] = lambda _: None,
    on_found: Callable[[Found], None] = lambda _: None,
) -> None:
    """Run a begun crawl here, until it ends or is stopped."""
    with running(catalog, crawl_id):
        # Scrapy and scikit-learn take seconds to import, and the service never needs them.
        from crawler.spiders.context import Kept
        from crawler.spiders.dispatch import dispatch
        from crawler.spiders.engine import run_engine
        from crawler.spiders.run import CrawlRun

        def on_kept(kept: Kept) -> None:
            names = [attribute.name for attribute in kept.reading.attributes]
            on_found(Found(kept.id, kept.is_new, kept.reading.form.page_url, names))

        def on_tick(run: CrawlRun) -> None:
            on_progress(Progress(run.context.pages, [visit.site.site for visit in run.visits]))

        run_engine(
            lambda download, _: dispatch(
                CrawlRun(catalog, crawl_id, settings, download, on_kept), on_tick
            )
        )


def spawn_crawl(crawl_id: int, settings: Settings) -> subprocess.Popen[bytes]:
    """Run a begun crawl in a child process. Secrets reach it through its environment."""
    secrets = {
        variable(name): getattr(settings, name) for name, row in TABLE.items() if not row.repr
    }
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", "crawler.operations.crawl_child", str(crawl_id)],
        env=os.environ | secrets,
        stdin=subprocess.DEVNULL,
    )
    threading.Thread(target=child.wait, daemon=True).start()
    return child


def stop_crawl(catalog: Catalog, crawl_id: int) -> None:
    """Ask a crawl to stop, wherever it runs. It does so within seconds, and can be resumed."""
    with catalog.writing() as connection:
        crawl = crawls.get_crawl(connection, crawl_id, lock=True)
        if is_alive(catalog, connection, crawl):
            state = "stopped" if crawl.queued else "stopping"
            crawls.update_crawl(connection, crawl_id, state=state, reason="It was asked to stop.")


def reopen_crawl(catalog: Catalog, crawl_id: int) -> bool:
    """Make a stopped crawl ready to run again. True if workers run it; else spawn it."""
    with catalog.writing() as connection:
        crawl = crawls.get_crawl(connection, crawl_id, lock=True)
        if crawl.state not in crawls.UNFINISHED:
            raise InputError(f"Crawl {crawl_id} has ended, so it cannot be resumed.")
        if is_alive(catalog, connection, crawl):
            raise AlreadyRunningError(f"Crawl {crawl_id} is running already.")
        restart(connection, crawl_id, queued=crawl.queued)
    return crawl.queued
