"""The child process that runs one begun crawl: `python -m crawler.operations.crawl_child ID`."""

import logging
import sys
from contextlib import suppress

from crawler.catalog import crawls
from crawler.catalog.store import open_catalog
from crawler.errors import FormscoutError
from crawler.logs import set_up_logs
from crawler.operations.crawl import run_crawl
from crawler.settings import Settings
from crawler.spiders.lifecycle import settings_of


def _run(crawl_id: int) -> None:
    own = Settings.load()
    with open_catalog(own.db) as catalog:
        with catalog.reading() as connection:
            settings = settings_of(crawls.get_crawl(connection, crawl_id), own)
        set_up_logs(as_json=settings.json_logs)
        run_crawl(catalog, crawl_id, settings)


if __name__ == "__main__":
    try:
        with suppress(KeyboardInterrupt):
            _run(int(sys.argv[1]))
    except FormscoutError as error:
        logging.getLogger("crawler").error("Crawl %s: %s", sys.argv[1], error)
        sys.exit(1)
