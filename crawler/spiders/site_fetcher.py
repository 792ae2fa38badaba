"""The `Fetcher` of one visit: it stays on its site, waits longer, and knows when to give up."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from crawler.errors import FetchError, RefusedError
from crawler.net.fetcher import RETRIES, Fetcher
from crawler.net.hosts import host_state
from crawler.net.messages import Reply, Request, RequestLimits, status_error
from crawler.net.politeness import RETRY_STATUSES
from crawler.net.robots import Robots
from crawler.net.threads import in_thread
from crawler.net.urls import are_sisters, origin_of, site_of
from crawler.pages.barriers import Barrier, wall_of
from crawler.spiders.context import CrawlContext
from crawler.spiders.threads import on_loop

_PATIENCE = 60.0  # seconds of nothing but failures
_PATIENCE_WITH_RETRY_AFTER = 900.0
_STALL = 5.0  # seconds
_DETOURS = 2  # to sister hosts, that did not lead back
_FORBID_ALL = Robots.parse(b"User-agent: *\nDisallow: /")


class SiteClosedError(FetchError):
    """Nothing can be fetched from the site for now."""


class MovedError(Exception):
    """A redirect leads to another site, or to a page that the caller does not want."""

    def __init__(self, url: str) -> None:
        self.url = url


@dataclass(frozen=True)
class _FailureStreak:
    since: float
    patience: float
    last: FetchError


class SiteFetcher(Fetcher):
    longest_wait = 3600.0
    longest_retry_wait = math.inf

    def __init__(self, site: str, crawl: CrawlContext, wait: float) -> None:
        super().__init__(crawl.settings, crawl.engine.network.download)
        self._network = crawl.network
        self._site = site
        self._host = host_state(site)
        self._host.not_before = time.monotonic() + wait
        self._host.robots = {}  # each visit reads the site's current rules
        self._rules: dict[str, Robots] = {}
        self._failures: _FailureStreak | None = None
        self._detours = 0
        self._sent_at = 0.0  # of the last request, by the monotonic clock
        self._awaits_reply = False
        self.requests = 0  # robots.txt aside

    @property
    def sitemaps(self) -> list[str]:
        return [url for robots in self._rules.values() for url in robots.sitemaps]

    @property
    def origin(self) -> str | None:
        """The scheme and host under which the site first answered."""
        return next(iter(self._rules), None)

    @property
    def idle_for(self) -> float:
        return self._host.idle_for(self.settings.delay)

    @property
    def is_stalled(self) -> bool:
        """Whether the site is failing, or keeps the visit waiting far longer than others do."""
        waits = time.monotonic() - self._sent_at if self._awaits_reply else 0.0
        return (
            self._failures is not None or max(waits, self.idle_for) > _STALL + self.settings.delay
        )

    def forbids(self, url: str) -> bool:
        """By the robots.txt files that have been read already."""
        return not self._rules.get(origin_of(url), Robots()).allows(url)

    async def get(
        self,
        url: str,
        headers: Mapping[str, str] | None = None,
        *,
        html_only: bool = False,
        max_bytes: int | None = None,
        follow: Callable[[str], bool] = lambda _: True,
        fallback: str | None = None,
    ) -> Reply:
        """Await it off the loop. It follows the redirects on this site that `follow` accepts.

        `fallback` is tried if `url`'s scheme is dead. Raises `OutageError` if the fault is ours.
        """
        if site_of(url) != self._site:
            raise MovedError(url)
        get = partial(self._get, headers=headers, html_only=html_only, max_bytes=max_bytes)
        try:
            try:
                return await on_loop(get, url, follow)
            except SiteClosedError as first:
                if not fallback or first.kind in (Barrier.WALL, "proxy"):
                    raise
                self._failures = None
                try:
                    return await on_loop(get, fallback, follow)
                except SiteClosedError as second:
                    raise first if first.kind in ("certificate", "old-tls") else second from None
        except FetchError as error:
            await self._network.check(self._site, error, self._sent_at)
            raise

    async def _get(self, url: str, follow: Callable[[str], bool], **options: Any) -> Reply:
        """A sister host may hand out a cookie and send us back, so it is given the chance."""
        away: str | None = None

        def check(target: str, temporary: bool) -> None:
            nonlocal away
            if site_of(target) == self._site:
                away = None
                if not follow(target):
                    raise MovedError(target)
            elif (away or temporary) and self._detours < _DETOURS and are_sisters(target, url):
                away = away or target
            else:
                raise MovedError(away or target)

        try:
            reply = await self.fetch(Request("GET", url), on_redirect=check, **options)
        except FetchError:
            if not away:
                raise
        if away:
            self._detours, self._failures = self._detours + 1, None
            raise MovedError(away)
        return reply

    async def robots(self, url: str) -> Robots:
        """A dead scheme or `www.` twin of a site that answers is only forbidden."""
        if site_of(url) != self._site:
            return await super().robots(url)
        origin = origin_of(url)
        if self._rules.get(origin) is not _FORBID_ALL:
            try:
                self._rules[origin] = await super().robots(url)
            except FetchError as error:
                if not self._rules or error.kind == "proxy":
                    raise SiteClosedError(error.kind, str(error)) from None
                self._rules[origin], self._failures = _FORBID_ALL, None
        return self._rules[origin]

    async def send_once(
        self, request: Request, headers: Mapping[str, str], limits: RequestLimits
    ) -> Reply:
        self._check_patience()
        self.requests += not limits.cut_at
        self._sent_at, self._awaits_reply = time.monotonic() + max(self.idle_for, 0), True
        try:
            reply = await super().send_once(request, headers, limits)
        except FetchError as error:
            self._note(None if isinstance(error, RefusedError) else error)
            raise
        finally:
            self._awaits_reply = False
        if reply.status < 500 and not reply.cached:
            self._network.heard()
        failed = reply.status >= 500 or reply.status == 429
        self._note(status_error(reply) if failed else None, "retry-after" in reply.headers)
        if reply.status in RETRY_STATUSES and (
            wall := await in_thread(wall_of, reply, self.settings)
        ):
            raise wall  # asking again would only knock on it
        return reply

    def _note(self, failure: FetchError | None, has_retry_after: bool = False) -> None:
        since = self._failures.since if self._failures else time.monotonic()
        patience = _PATIENCE_WITH_RETRY_AFTER if has_retry_after else _PATIENCE
        self._failures = _FailureStreak(since, patience, failure) if failure else None

    def _check_patience(self) -> None:
        if (wait := self.idle_for) > self.longest_wait:
            raise SiteClosedError("busy", f"The site asks for a pause of {wait:,.0f} s.")
        if streak := self._failures:
            usual_waits = RETRIES * self._host.pace.usual(self.settings.delay)
            if time.monotonic() + wait - streak.since > streak.patience + usual_waits:
                raise SiteClosedError(streak.last.kind, f"It was given up. {streak.last}")
