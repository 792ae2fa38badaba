"""One process's share of a crawl: its visits, its budget, and writing both down in batches."""

import asyncio
import time
from collections.abc import Callable

from sqlalchemy import Connection

from crawler.attributes.topics import topic_from_text
from crawler.catalog import crawls
from crawler.catalog.sites import Site
from crawler.catalog.store import Catalog
from crawler.settings import Settings
from crawler.spiders.budget import grant, settle
from crawler.spiders.context import CrawlContext, Kept
from crawler.spiders.fetcher import Download
from crawler.spiders.learning import Learning
from crawler.spiders.visit import Visit

_BATCH_PAGES = 30  # with 16 fetches under way, a kill costs at most 46
_LESSON_SECONDS = 5.0


class CrawlRun:
    def __init__(
        self,
        catalog: Catalog,
        crawl_id: int,
        settings: Settings,
        download: Download,
        on_kept: Callable[[Kept], None] = lambda _: None,
    ) -> None:
        with catalog.reading() as connection:
            crawl = crawls.get_crawl(connection, crawl_id)
            topic = topic_from_text(crawl.topic_text)
            learning = Learning(connection, topic)
        self.context = CrawlContext(
            crawl.id, topic, settings, catalog, learning, download, on_kept, crawl.pages
        )
        self.visits: list[Visit] = []
        self.state = crawl.state  # as last read from the catalog
        self._lessons_saved_at = 0.0
        self._has_lessons = False
        self._failure: BaseException | None = None

    async def visit(self, site: Site) -> None:
        """Visit a claimed site. If this is cancelled, the site waits for a later run."""
        visit = Visit(self.context, site, self._may_fetch)
        self.visits.append(visit)
        try:
            await visit.run()
        except asyncio.CancelledError:
            site.state = "waiting"
            raise
        finally:
            try:
                self.checkpoint()
            finally:
                self.visits.remove(visit)

    def checkpoint(self, *, last: bool = False) -> None:
        """Write all that has happened since the last one, in one transaction."""
        if self._failure:
            raise self._failure
        try:
            with self.context.catalog.writing() as connection:
                kept = self._save(connection, last)
        except Exception as error:
            # What was rolled back is gone from memory too, so nothing later may be written.
            self._failure = error
            raise
        for form in kept:
            self.context.on_kept(form)

    def _may_fetch(self, site: Site) -> bool:
        if self.context.unsaved_pages >= _BATCH_PAGES:
            self.checkpoint()
        if site.pages >= site.granted:
            with self.context.catalog.writing() as connection:
                grant(connection, self.context.crawl_id, site, self.context.settings)
        return site.pages < site.granted

    def _save(self, connection: Connection, last: bool) -> list[Kept]:
        context = self.context
        crawl = crawls.get_crawl(connection, context.crawl_id, lock=True)
        self.state = crawl.state
        if crawl.state not in crawls.UNFINISHED:
            return []
        returned = sum(settle(v.site) for v in self.visits if v.site.state != "visiting")
        kept = [form for visit in self.visits for form in visit.save(connection)]
        context.pages = crawl.pages + context.unsaved_pages
        crawls.update_crawl(
            connection, crawl.id, pages=context.pages, granted=crawl.granted - returned
        )
        crawls.add_errors(connection, crawl.id, context.unsaved_errors)
        self._has_lessons |= context.unsaved_pages > 0
        context.unsaved_pages, context.unsaved_errors = 0, {}
        due = last or time.monotonic() - self._lessons_saved_at > _LESSON_SECONDS
        if due and self._has_lessons:
            context.learning.save(connection)
            self._lessons_saved_at, self._has_lessons = time.monotonic(), False
        return kept
