"""Page hooks, through which add-ons see a visit's pages. One that is off is not imported."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from sqlalchemy import Connection

from crawler.addon_loader import load_parts
from crawler.catalog.sites import Site
from crawler.net.messages import Reply
from crawler.pages.page import Page
from crawler.ranking.model import Mention
from crawler.spiders.context import CrawlContext


@dataclass(frozen=True)
class VisitContext:
    """What a page hook may use of the visit that it runs in."""

    crawl: CrawlContext
    site: Site
    fetch: Callable[[str], Awaitable[Reply | None]]  # one page of the site, if the budget has it
    endorse: Callable[[Mention, str], None]  # rank a link on that page as if from a form's site


class PageHook(Protocol):
    async def read(self, page: Page) -> None:
        """Called for each page of a site that was admitted, but for noindex pages."""

    async def finish(self) -> None:
        """Called when the visit has stopped looking for forms."""

    def save(self, connection: Connection) -> None:
        """Write what was read since the last call."""


def hooks_of(visit: VisitContext) -> list[PageHook]:
    return [part.hook(visit) for part in load_parts("hook", visit.crawl.settings)]
