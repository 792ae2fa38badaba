"""Telling our own loss of the network from a site's silence, so that no site is blamed for it."""

import time
from contextlib import suppress

from crawler.catalog import sites
from crawler.errors import FetchError, FormscoutError
from crawler.net.fetcher import Fetcher
from crawler.net.messages import Request, RequestLimits
from crawler.net.urls import origin_of
from crawler.spiders.context import CrawlContext
from crawler.spiders.threads import on_loop

_SITES_ASKED = 3


class OutageError(FormscoutError):
    """The crawl stops, and can go on when the network is back."""


async def check_network(crawl: CrawlContext, error: FetchError, since: float) -> None:
    """If nothing has answered `since` a failed fetch began, ask sites that answered before."""
    if error.kind == "proxy":
        raise OutageError(f"{error} Check http_proxy and https_proxy, then run the crawl again.")
    if error.kind not in ("connection", "dns") or crawl.last_reply_at > since:
        return
    with crawl.catalog.reading() as connection:
        answered = sites.lately_answered(connection, crawl.crawl_id, _SITES_ASKED)
    if len(answered) < _SITES_ASKED:
        return
    fetcher = Fetcher(crawl.settings, crawl.engine.network.download)
    for site in answered:
        request = Request("GET", f"{origin_of(site.fallback_url or site.urls[0])}/robots.txt")
        with suppress(FetchError):
            await on_loop(fetcher.send_once, request, {}, RequestLimits(crawl.settings, cut_at=1))
            crawl.last_reply_at = time.monotonic()
            return
    raise OutageError(
        "Sites that answered before no longer do, so the network seems to be down."
        " Run the crawl again to go on."
    )
