"""Adds a crawl's pages to the shared linkbase."""

from sqlalchemy import Connection

from crawler.addons.contexts.analysis.content import read_content
from crawler.addons.contexts.analysis.mining import MAX_URL, MinedPage, mine
from crawler.addons.contexts.linkbase import filing
from crawler.addons.contexts.linkbase.model import SHARED
from crawler.pages.page import Page
from crawler.spiders.hooks import VisitContext


class ContextsHook:
    def __init__(self, visit: VisitContext) -> None:
        self._catalog = visit.crawl.catalog
        self._unsaved: list[MinedPage] = []
        self._should_fade = False

    async def read(self, page: Page) -> None:
        content = read_content(page)
        if len(page.url) > MAX_URL or not content.page.text:
            return
        with self._catalog.reading() as connection:
            known = filing.find_page(connection, SHARED, page.url)
        if not (known and known.vouches and known.digest == content.digest):
            self._unsaved.append(mine(content))

    async def finish(self) -> None:
        self._should_fade = True

    def save(self, connection: Connection) -> None:
        for mined in self._unsaved:
            filing.file_page(connection, SHARED, mined)
            filing.vouch(connection, SHARED, mined.url)
        if self._should_fade:
            filing.fade(connection)
        self._unsaved, self._should_fade = [], False


hook = ContextsHook
