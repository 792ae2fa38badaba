"""Sharing `max_pages` among visits, in any number of processes.

A visit is granted a few pages at a time and returns those that it did not use. The grant is stored
with the site, so the visit that takes over from a killed one spends the same pages.
"""

from sqlalchemy import Connection

from crawler.catalog import crawls, sites
from crawler.catalog.sites import Site
from crawler.settings import Settings

_LARGEST_GRANT = 100
_PAGES_PER_FOUND_SITE = 20


def grant(connection: Connection, crawl_id: int, site: Site, settings: Settings) -> None:
    """Add to what the site may fetch, if the crawl has pages left."""
    crawl = crawls.get_crawl(connection, crawl_id, lock=True)
    if (left := settings.max_pages - crawl.granted) > 0:
        pages = min(max(left // (2 * settings.concurrency), 1), _LARGEST_GRANT)
        site.granted += pages
        sites.update_site(connection, site.id, granted=site.granted)
        crawls.update_crawl(connection, crawl_id, granted=crawl.granted + pages)


def claim_sites(
    connection: Connection, crawl_id: int, settings: Settings, *, free: int, busy: int
) -> list[Site]:
    """Mark the best waiting sites as being visited, `free` at most, each with pages to spend."""
    crawls.get_crawl(connection, crawl_id, lock=True)
    # A small budget spread over many found sites would be spent on their home pages alone.
    room_for_found = max(settings.max_pages // _PAGES_PER_FOUND_SITE, 1) - busy
    claimed: list[Site] = []
    for site in sites.best_sites(connection, crawl_id, "waiting", free):
        if site.origin in ("link", "search") and len(claimed) >= room_for_found:
            break
        if site.granted <= site.pages:
            grant(connection, crawl_id, site, settings)
        if site.granted > site.pages:
            site.state = "visiting"
            sites.update_site(connection, site.id, state=site.state)
            claimed.append(site)
    return claimed
