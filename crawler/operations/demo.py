"""The demo's crawl."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from crawler.operations.demo_web import demo_web
from crawler.settings import Settings
from crawler.spiders.spec import CrawlSpec, read_spec


@contextmanager
def demo_spec(db: str) -> Iterator[CrawlSpec]:
    """Serve the bundled web, and yield a crawl of it that ignores settings and proxies."""
    os.environ["no_proxy"] = "*"
    settings = Settings(db=db, delay=0.1, allow_private=True, allow_hosts=("127.0.0.1",))
    with demo_web() as directory:
        yield read_spec("books", [directory], None, settings)
