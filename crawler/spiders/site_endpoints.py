"""The endpoints of standard protocols that a site's pages point to."""

from crawler.errors import FetchError, RefusedError
from crawler.forms.model import Form
from crawler.net.messages import Reply
from crawler.net.urls import site_of
from crawler.pages.barriers import Barrier, wall_of
from crawler.pages.page import Page
from crawler.protocols.discovery import EndpointFinder, own_pointer
from crawler.protocols.model import Pointer, Wanted
from crawler.protocols.pointers import find_pointers
from crawler.ranking.model import Mention
from crawler.spiders.candidates import Candidates
from crawler.spiders.context import CrawlContext
from crawler.spiders.site_fetcher import MovedError, SiteFetcher
from crawler.spiders.site_frontier import SiteFrontier


class SiteEndpoints:
    def __init__(
        self,
        crawl: CrawlContext,
        fetcher: SiteFetcher,
        frontier: SiteFrontier,
        candidates: Candidates,
    ) -> None:
        self._crawl = crawl
        self._fetcher = fetcher
        self._frontier = frontier
        self._candidates = candidates
        self._finder = EndpointFinder()
        self._is_walled = False
        self.in_doubt = (
            False  # a description could not be had, so a known source may still be there
        )

    async def named_by(self, page: Page, markup: bytes | None) -> list[Form]:
        """One on another host is left to a visit of its own."""
        forms = []
        for pointer in find_pointers(page, markup):
            if site_of(pointer.url) != site_of(page.url):
                self._candidates.note(
                    Mention(pointer.url, pointer.kind, page.title, page.nofollow), page.url
                )
            else:
                forms += await self._follow(pointer, page.url)
        return forms

    async def at(self, reply: Reply) -> list[Form]:
        """Those of an address that was fetched as a page, and answered with data."""
        pointer = own_pointer(reply)
        return await self._follow(pointer, reply.url) if pointer else []

    async def _follow(self, pointer: Pointer, page_url: str) -> list[Form]:
        if not self._finder.is_new(pointer):
            return []
        steps, reply = self._finder.follow(pointer, page_url), None
        while True:
            try:
                wanted = steps.send(reply)
            except StopIteration as end:
                return list(end.value)
            reply = await self._fetch(wanted)

    async def _fetch(self, wanted: Wanted) -> Reply | None:
        if self._is_walled:
            return None
        try:
            reply = await self._fetcher.get(wanted.url, wanted.headers)
        except (MovedError, RefusedError):
            return None
        except FetchError as error:
            self._crawl.count_error(wanted.url, error)
            self.in_doubt, self._is_walled = True, error.kind == Barrier.WALL
            return None
        self._is_walled = reply.is_html and wall_of(reply, self._crawl.settings) is not None
        self.in_doubt |= self._is_walled or reply.status >= 500 or reply.status == 429
        if not reply.is_html:
            self._frontier.skip(wanted.url)
        return reply
