"""A whole crawl in one process: keep visiting the best waiting sites until none can be claimed."""

import asyncio
from collections.abc import Callable
from contextlib import closing, suppress

from crawler.catalog import crawls, sites
from crawler.catalog.crawl_locks import check_held
from crawler.catalog.failures import CatalogError
from crawler.catalog.sites import Site
from crawler.spiders.budget import claim_sites
from crawler.spiders.lifecycle import conclude, halt
from crawler.spiders.replenish import replenish
from crawler.spiders.run import CrawlRun
from crawler.spiders.slots import FEWEST
from crawler.spiders.threads import off_loop, on_loop

_TICK = 1.0
_GATHERING = 0.002  # seconds for each visit under way, so that many ends share a transaction

_OnTick = Callable[[int, int], None]  # pages fetched, and sites being visited


class _VisitTasks(set[asyncio.Task[None]]):
    """Its methods run on the loop."""

    async def start_and_wait(self, run: CrawlRun, claimed: list[Site]) -> None:
        """Returns when a visit has ended, or after a tick."""
        for site in claimed:
            self.add(task := asyncio.create_task(off_loop(run.visit, site)))
            # asyncio logs an error that nobody has read, as after Ctrl-C.
            task.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
        gathering = min(_GATHERING * len(self), _TICK / 2) if len(self) > FEWEST else 0
        await asyncio.sleep(gathering)
        done, _ = await asyncio.wait(self, timeout=_TICK / 2, return_when=asyncio.FIRST_COMPLETED)
        self -= done
        if failures := [error for task in done if (error := task.exception())]:
            raise failures[0]

    async def cancel(self) -> None:
        for task in self:
            task.cancel()
        await asyncio.gather(*self, return_exceptions=True)


async def dispatch(run: CrawlRun, on_tick: _OnTick = lambda *_: None) -> None:
    """Run to the crawl's end. Cancelling this, or asking in the catalog, stops it resumably."""
    context, tasks = run.context, _VisitTasks()
    with closing(run):
        with context.catalog.writing() as connection:
            sites.release_sites(connection, context.crawl_id)
            if crawls.get_crawl(connection, context.crawl_id).state == "starting":
                crawls.update_crawl(connection, context.crawl_id, state="running")
                run.state = "running"
        try:
            await _keep_busy(run, tasks, on_tick)
        except asyncio.CancelledError as why:
            await _wind_up(run, tasks, str(why) or "It was interrupted.")
            raise
        except Exception as error:
            await on_loop(tasks.cancel)
            with suppress(CatalogError):
                run.save_ended()
            with suppress(CatalogError):
                halt(context.catalog, context.crawl_id, str(error))
            raise
        await _wind_up(run, tasks, None if run.state == "running" else "It was asked to stop.")


async def _keep_busy(run: CrawlRun, tasks: _VisitTasks, on_tick: _OnTick) -> None:
    context = run.context
    while run.state == "running":
        settings, claimed = context.settings, []
        run.save_ended()  # which gives back the pages that they did not use
        if (free := run.slots.free(run.visits, len(tasks), settings)) > 0:
            with context.catalog.writing() as connection:
                claimed = claim_sites(
                    connection,
                    context.crawl_id,
                    settings,
                    free=free,
                    busy=run.slots.width(settings) - free,
                    width=run.slots.width(settings),
                )
        if not (tasks or claimed):
            if await replenish(context):
                continue
            return
        await on_loop(tasks.start_and_wait, run, claimed)
        check_held(context.catalog, context.crawl_id)
        run.checkpoint_if_due()
        on_tick(context.pages, len(run.visits))


async def _wind_up(run: CrawlRun, tasks: _VisitTasks, stop: str | None) -> None:
    context = run.context
    try:
        await on_loop(tasks.cancel)
    finally:  # even if it is cancelled once more
        run.checkpoint()
        if stop:
            halt(context.catalog, context.crawl_id, stop)
        else:
            with context.catalog.writing() as connection:
                conclude(connection, context.crawl_id, context.settings)
