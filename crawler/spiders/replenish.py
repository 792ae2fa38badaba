"""When no site is left to visit, ask the operator's search engines for more sites."""

import asyncio
import logging

from crawler.catalog import crawls, sites
from crawler.catalog.crawls import ErrorCount
from crawler.catalog.mentions import SEARCH_ENGINE
from crawler.net.urls import site_of
from crawler.ranking.model import Mention
from crawler.seeding.discovery import discover
from crawler.spiders.candidates import add_candidates
from crawler.spiders.context import CrawlContext
from crawler.spiders.lifecycle import can_discover
from crawler.spiders.threads import on_loop

logger = logging.getLogger(__name__)

_DEEP_SITES_ASKED_ABOUT = 20


async def replenish(context: CrawlContext) -> bool:
    """One round of discovery. True if it gave the crawl new sites to visit."""
    settings = context.settings
    if not can_discover(settings):
        return False
    with context.catalog.reading() as connection:
        crawl = crawls.get_crawl(connection, context.crawl_id)
        best = sites.top_sites(connection, crawl.id, _DEEP_SITES_ASKED_ABOUT)
    if crawl.granted >= settings.max_pages:
        return False
    discovery = await on_loop(
        asyncio.to_thread,
        discover,
        context.topic,
        settings,
        deep_site_terms=context.learning.sites.deep_site_terms(),
        deep_sites=[site.site for site in best if site.forms],
        asked=crawl.searches,
    )
    named = {
        site_of(found.url): (Mention(found.url, found.title, found.snippet), "")
        for found in reversed(discovery.found)
    }
    with context.catalog.writing() as connection:
        crawls.update_crawl(connection, crawl.id, searches=[*crawl.searches, *discovery.asked])
        for warning in discovery.warnings:
            logger.warning("%s", warning)
            crawls.add_errors(connection, crawl.id, {"search-engine": ErrorCount(1, warning)})
        return add_candidates(connection, context, SEARCH_ENGINE, named, "search") > 0
