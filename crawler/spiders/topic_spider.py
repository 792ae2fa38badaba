"""`scrapy crawl topic -a topic=books`: a crawl with Scrapy's feeds and pipelines."""

from collections.abc import Callable

from scrapy.exceptions import UsageError

from crawler.attributes.rows import reading_row
from crawler.attributes.topics import load_topic
from crawler.catalog.crawl_locks import running
from crawler.catalog.store import open_catalog
from crawler.errors import InputError
from crawler.settings import Settings
from crawler.spiders import engine
from crawler.spiders.context import Kept
from crawler.spiders.dispatch import dispatch
from crawler.spiders.fetcher import Download
from crawler.spiders.lifecycle import begin
from crawler.spiders.run import CrawlRun
from crawler.spiders.spec import make_spec


class TopicSpider(engine.WorkSpider):
    """Takes `topic`, `seed` (URLs, with spaces between), `seeds` (a file), `fresh` and settings."""

    name = "topic"

    def __init__(
        self, topic: str = "", seed: str = "", seeds: str = "", fresh: str = "", **flags: str
    ) -> None:
        super().__init__(self._crawl, self.name)
        if not topic:
            raise UsageError("Name a topic: scrapy crawl topic -a topic=books", print_help=False)
        try:
            settings = Settings.load(**{k.replace("-", "_"): v for k, v in flags.items()})
            self._spec = make_spec(load_topic(topic), seed.split(), seeds or None, settings)
        except InputError as error:
            raise UsageError(str(error), print_help=False) from None
        self._fresh = fresh.lower() in ("1", "true", "yes")

    async def _crawl(self, download: Download, emit: Callable[[engine.Item], None]) -> None:
        def on_kept(kept: Kept) -> None:
            emit({"id": kept.id, **reading_row(kept.reading), "reason": kept.reason})

        settings = self._spec.settings
        with open_catalog(settings.db, create=True) as catalog:
            crawl_id = begin(catalog, self._spec, fresh=self._fresh).crawl_id
            with running(catalog, crawl_id):
                await dispatch(CrawlRun(catalog, crawl_id, settings, download, on_kept))
