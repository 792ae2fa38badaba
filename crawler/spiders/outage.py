"""Telling our own loss of the network from a site's silence, so that no site is blamed for it."""

import time

from crawler.catalog import sites
from crawler.errors import FormscoutError
from crawler.net.messages import FetchError
from crawler.net.urls import origin_of
from crawler.spiders.context import CrawlContext
from crawler.spiders.fetcher import SiteFetcher

_WITNESSES = 3


class OutageError(FormscoutError):
    """The crawl stops, and can go on when the network is back."""


async def check_network(crawl: CrawlContext, error: FetchError, since: float) -> None:
    """If nothing has answered `since` a failed fetch began, ask sites that answered before."""
    if error.kind == "proxy":
        raise OutageError(f"{error} Check http_proxy and https_proxy, then run the crawl again.")
    if error.kind not in ("connection", "dns") or crawl.heard_at > since:
        return
    with crawl.catalog.reading() as connection:
        witnesses = sites.lately_answered(connection, crawl.crawl_id, _WITNESSES)
    if len(witnesses) < _WITNESSES:
        return
    for site in witnesses:
        fetcher = SiteFetcher(site.site, crawl.settings, crawl.download)
        if await fetcher.answers(origin_of(site.fallback_url or site.urls[0])):
            crawl.heard_at = time.monotonic()
            return
    raise OutageError(
        "Sites that answered before no longer do, so the network seems to be down."
        " Run the crawl again to go on."
    )
