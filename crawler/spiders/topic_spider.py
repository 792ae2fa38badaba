"""`scrapy crawl topic -a topic=books`: a crawl with Scrapy's feeds and pipelines."""

from scrapy.exceptions import UsageError

from crawler.catalog.crawl_locks import running
from crawler.catalog.store import open_catalog
from crawler.errors import FormscoutError
from crawler.settings import Settings
from crawler.spiders.context import CrawlEngine
from crawler.spiders.dispatch import dispatch
from crawler.spiders.engine import WorkSpider
from crawler.spiders.lifecycle import begin, read_spec
from crawler.spiders.run import CrawlRun


class TopicSpider(WorkSpider):
    """Takes `topic`, `seed` (URLs, with spaces between), `seeds` (a file), `fresh` and settings."""

    def __init__(
        self, topic: str = "", seed: str = "", seeds: str = "", fresh: str = "", **flags: str
    ) -> None:
        super().__init__(self._crawl)
        if not topic:
            raise UsageError("Name a topic: scrapy crawl topic -a topic=books", print_help=False)
        try:
            settings = Settings.load(**{k.replace("-", "_"): v for k, v in flags.items()})
            self._spec = read_spec(topic, seed.split(), seeds or None, settings)
        except FormscoutError as error:
            raise UsageError(str(error), print_help=False) from None
        self._fresh = fresh.lower() in ("1", "true", "yes")

    async def _crawl(self, engine: CrawlEngine) -> None:
        settings = self._spec.settings
        with open_catalog(settings.db, create=True) as catalog:
            crawl_id = begin(catalog, self._spec, fresh=self._fresh).crawl_id
            with running(catalog, crawl_id):
                await dispatch(CrawlRun(catalog, crawl_id, settings, engine))
