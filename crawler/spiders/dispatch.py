"""A whole crawl in one process: keep visiting the best waiting sites until none can be claimed."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from crawler.catalog import crawls, sites
from crawler.catalog.crawl_locks import check_held
from crawler.catalog.store import CatalogError
from crawler.spiders.budget import claim_sites
from crawler.spiders.lifecycle import conclude, halt
from crawler.spiders.replenish import replenish
from crawler.spiders.run import CrawlRun

_TICK = 1.0
_RESTING = 30.0  # seconds: a visit that must wait longer leaves its place to another
_MOST_RESTING = 64


async def dispatch(run: CrawlRun, on_tick: Callable[[CrawlRun], None] = lambda _: None) -> None:
    """Run to the crawl's end. Cancelling this, or asking in the catalog, stops it resumably."""
    context = run.context
    with context.catalog.writing() as connection:
        sites.release_sites(connection, context.crawl_id)
        if crawls.get_crawl(connection, context.crawl_id).state == "starting":
            crawls.update_crawl(connection, context.crawl_id, state="running")
            run.state = "running"
    tasks: set[asyncio.Task[None]] = set()
    try:
        await _keep_busy(run, tasks, on_tick)
    except asyncio.CancelledError:
        await _wind_up(run, tasks, "It was interrupted.")
        raise
    except Exception as error:
        await _cancel(tasks)
        with suppress(CatalogError):
            halt(context.catalog, context.crawl_id, str(error))
        raise
    else:
        await _wind_up(run, tasks, None if run.state == "running" else "It was asked to stop.")
    finally:
        run.close()


async def _keep_busy(
    run: CrawlRun, tasks: set[asyncio.Task[None]], on_tick: Callable[[CrawlRun], None]
) -> None:
    context = run.context
    while run.state == "running":
        resting = sum(visit.fetcher.idle_for > _RESTING for visit in run.visits)
        busy = len(tasks) - min(resting, _MOST_RESTING)
        if (free := context.settings.concurrency - busy) > 0:
            with context.catalog.writing() as connection:
                claimed = claim_sites(
                    connection, context.crawl_id, context.settings, free=free, busy=busy
                )
            tasks.update(asyncio.create_task(run.visit(site)) for site in claimed)
        if not tasks:
            if await replenish(context):
                continue
            return
        done, _ = await asyncio.wait(tasks, timeout=_TICK, return_when=asyncio.FIRST_COMPLETED)
        tasks -= done
        if failures := [error for task in done if (error := task.exception())]:
            raise failures[0]
        check_held(context.catalog, context.crawl_id)
        run.checkpoint_if_due()
        on_tick(run)


async def _cancel(tasks: set[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def _wind_up(run: CrawlRun, tasks: set[asyncio.Task[None]], stop: str | None) -> None:
    context = run.context
    await _cancel(tasks)
    run.checkpoint()
    if stop:
        halt(context.catalog, context.crawl_id, stop)
    else:
        with context.catalog.writing() as connection:
            conclude(connection, context.crawl_id, context.settings)
