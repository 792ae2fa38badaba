"""The optional readers that a visit shows its pages to. One that is off is not even imported."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol

from sqlalchemy import Connection

from crawler.catalog.sites import Site
from crawler.net.messages import Reply
from crawler.pages.page import Page
from crawler.ranking.model import Mention
from crawler.spiders.context import CrawlContext

_SETTINGS = ("posts", "images", "contexts")  # each turns on the module NAME_companion


@dataclass(frozen=True)
class VisitContext:
    """What a visit lends to its companions."""

    crawl: CrawlContext
    site: Site
    fetch: Callable[[str], Awaitable[Reply | None]]  # one page of the site, if the budget has it
    vouch_for: Callable[[Mention, str], None]  # a link that counts as a deep site's, and its page


class PageHook(Protocol):
    async def read(self, page: Page) -> None:
        """Called for each page of a site that was let in, but for noindex pages."""

    async def finish(self) -> None:
        """Called when the visit has stopped looking for forms."""

    def save(self, connection: Connection) -> None:
        """Write what was read since the last call."""


def hooks_of(host: VisitContext) -> list[PageHook]:
    wanted = (name for name in _SETTINGS if getattr(host.crawl.settings, name))
    return [import_module(f"{__package__}.{name}_companion").companion(host) for name in wanted]
