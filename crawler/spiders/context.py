"""What all of one process's visits for a crawl share."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from crawler.attributes.topics import Topic
from crawler.catalog.crawls import ErrorCount
from crawler.catalog.store import Catalog
from crawler.errors import FetchError
from crawler.net.browser import Browser
from crawler.net.client import Network
from crawler.settings import Settings
from crawler.spiders.learning import Learning
from crawler.spiders.outage import NetworkWatch

logger = logging.getLogger(__name__)

Item = dict[str, Any]


@dataclass(frozen=True)
class CrawlEngine:
    """What Scrapy does for a crawl."""

    network: Network
    emit: Callable[[Item], object]  # to the item pipelines and feeds


@dataclass
class CrawlContext:
    crawl_id: int
    topic: Topic
    settings: Settings
    catalog: Catalog
    learning: Learning
    engine: CrawlEngine
    network: NetworkWatch
    pages: int  # fetched by the whole crawl, as far as this process knows
    browser: Browser | None = None
    unsaved_pages: int = 0
    unsaved_errors: dict[str, ErrorCount] = field(default_factory=dict)

    def count_page(self) -> None:
        self.pages += 1
        self.unsaved_pages += 1

    def count_error(self, url: str, error: Exception) -> None:
        if isinstance(error, FetchError):
            kind, message = error.kind, str(error)
            logger.info("%s: %s", url, message)
        else:
            kind, message = "reader-error", f"{type(error).__name__}: {error}"
            logger.warning("Skipped %s, which broke a reader (%s)", url, message)
        example = message if url in message else f"{url[:200]}: {message}"
        counted = self.unsaved_errors.get(kind, ErrorCount(0, example[:500]))
        self.unsaved_errors[kind] = ErrorCount(counted.number + 1, counted.example)
