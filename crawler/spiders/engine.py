"""Running our work inside a Scrapy engine, which does its downloads."""

import asyncio
import gc
import signal
import threading
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.exceptions import CloseSpider
from scrapy.settings import Settings as ScrapySettings

from crawler.errors import FormscoutError
from crawler.spiders.fetcher import Download

Item = dict[str, Any]
Work = Callable[[Download, Callable[[Item], None]], Coroutine[Any, Any, None]]


class WorkSpider(Spider):
    """Runs `work`, and yields the items that it emits.

    Each choice of a site's next page depends on the page before, so a visit awaits its downloads
    in turn. That is why requests go to the engine directly, and not through a scheduler's queue.
    """

    def __init__(self, work: Work, name: str | None = "work") -> None:
        super().__init__(name)
        self._work = work
        self.task: asyncio.Task[None] | None = None

    async def start(self) -> AsyncIterator[Item]:
        items: asyncio.Queue[Item | None] = asyncio.Queue()
        download = self.crawler.engine.download_async
        self.task = task = asyncio.create_task(self._work(download, items.put_nowait))
        task.add_done_callback(lambda _: items.put_nowait(None))
        try:
            while item := await items.get():
                yield item
        finally:
            task.cancel()  # Scrapy was told to stop
        if not task.cancelled() and (error := task.exception()):
            raise CloseSpider(str(error)) if isinstance(error, FormscoutError) else error


def run_engine(work: Work) -> bool:
    """Run `work` to its end. False if Ctrl-C or SIGTERM cancelled it; a second one kills."""
    # A page makes thousands of short-lived objects. At its usual pace, the cycle collector would
    # answer by walking all of the loaded libraries' objects again and again.
    thresholds = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)
    try:
        return asyncio.run(_run(work))
    finally:
        gc.set_threshold(*thresholds)
        gc.unfreeze()


async def _run(work: Work) -> bool:
    settings = ScrapySettings()
    settings.setmodule("crawler.spiders.settings")
    runner = AsyncCrawlerRunner(settings)
    crawler = runner.create_crawler(WorkSpider)
    stop_signals = (signal.SIGINT, signal.SIGTERM)
    loop = asyncio.get_running_loop()

    def stop(task: asyncio.Task[Any]) -> None:
        task.cancel()
        for number in stop_signals:
            loop.remove_signal_handler(number)
            signal.signal(number, signal.SIG_DFL)

    async def stoppable(download: Download, emit: Callable[[Item], None]) -> None:
        task = asyncio.current_task()
        if task and threading.current_thread() is threading.main_thread():
            for number in stop_signals:
                loop.add_signal_handler(number, stop, task)
        await work(download, emit)

    await runner.crawl(crawler, stoppable)
    assert isinstance(crawler.spider, WorkSpider) and crawler.spider.task
    if crawler.spider.task.cancelled():
        return False
    crawler.spider.task.result()
    return True
