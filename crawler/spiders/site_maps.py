"""Leads from a site's sitemaps."""

from crawler.catalog.sites import Site
from crawler.net.messages import FetchError
from crawler.net.urls import origin_of, resolve, site_of
from crawler.ranking.leads import worth_fetching
from crawler.ranking.model import Lead
from crawler.seeding.sitemaps import read_sitemap
from crawler.spiders.context import CrawlContext
from crawler.spiders.site_fetcher import MovedError, SiteFetcher
from crawler.spiders.site_frontier import SiteFrontier

_FILES = 3


async def read_sitemaps(
    crawl: CrawlContext, site: Site, fetcher: SiteFetcher, frontier: SiteFrontier
) -> None:
    """Those that robots.txt names, or else `/sitemap.xml`."""
    home = f"{fetcher.origin or origin_of(site.urls[0])}/"
    named = (resolve(url, home) for url in fetcher.sitemaps or ["sitemap.xml"])
    wanted = [url for url in named if url and site_of(url) == site.site]
    for _ in range(_FILES):
        if not wanted or frontier.is_taken(url := wanted.pop(0)):
            continue
        try:
            reply = await fetcher.get(url)
            body = reply.body if reply.status == 200 else b""
            sitemap = read_sitemap(body, reply.url, crawl.settings)
        except MovedError:
            continue
        except FetchError as error:
            if error.kind != "robots":  # we may have guessed at this URL ourselves
                crawl.count_error(url, error)
            continue
        frontier.skip(url)
        wanted += [inner for inner in sitemap.sitemaps if site_of(inner) == site.site]
        own = (page for page in sitemap.pages if site_of(page) == site.site)
        found = (Lead(page, "sitemap", url, 1) for page in own if worth_fetching(page))
        frontier.offer(frontier.fresh(found))
