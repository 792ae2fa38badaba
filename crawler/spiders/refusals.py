"""When a site has turned a visit away often enough to be left."""

from crawler.catalog.sites import SiteState
from crawler.errors import FetchError
from crawler.pages.barriers import Barrier

_MOST_REQUESTS = 7  # with robots.txt and the home page, a blocked site gets fewer than 10
_STATUSES = tuple(f"http-{status}" for status in (401, 403, 406, 418, 451, 999))


class Refusals:
    """The walls, notices and refusing statuses that have come since the site's last real page."""

    def __init__(self) -> None:
        self.last: FetchError | None = None
        self._requests = 0
        self._walls = 0

    @staticmethod
    def is_one(error: FetchError) -> bool:
        return error.kind in (Barrier.WALL, Barrier.NOTICE, *_STATUSES)

    def add(self, error: FetchError, requests: int) -> None:
        self.last = error
        self._requests += requests
        self._walls += error.kind == Barrier.WALL

    @property
    def are_too_many(self) -> bool:
        return self._requests >= _MOST_REQUESTS

    def outweigh(self, pages: int) -> bool:
        """Whether a site that gave so many real pages is better called closed than visited."""
        return self.last is not None and self._walls >= pages

    @property
    def state(self) -> SiteState:
        is_notice = self.last is not None and self.last.kind == Barrier.NOTICE
        return "failed" if is_notice and not self._walls else "blocked"
