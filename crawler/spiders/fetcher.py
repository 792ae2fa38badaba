"""Polite fetching from one site: robots.txt, pace, cookies, retries and redirects."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from crawler.net.guard import check_url, proxy_for
from crawler.net.messages import FetchError, RefusedError, Reply
from crawler.net.politeness import Pace, retry_after, user_agent
from crawler.net.robots import MAX_ROBOTS_BYTES, ROBOTS_LIFETIME, Robots
from crawler.net.urls import origin_of, resolve, site_of
from crawler.settings import Settings
from crawler.spiders.download import Terms

Download = Callable[[Request], Awaitable[Response]]

_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_PASSING_TROUBLE = frozenset({408, 429, 502, 503, 504})
_RETRIES = 2
_RETRIES_WHEN_TOLD_WHEN = 5
_NO_REPLY = frozenset({"bad-reply", "connection", "dns", "proxy", "timeout"})
_PATIENCE = 60.0  # seconds of nothing but failures
_PATIENCE_WHEN_TOLD_WHEN = 900.0
_LONGEST_WAIT = 3600.0
_ROBOTS_REDIRECTS = 5  # as RFC 9309 asks


class SiteClosedError(FetchError):
    """Nothing can be fetched from the site for now."""


class MovedError(Exception):
    """A redirect leads to another site, or to a page that the caller does not want."""

    def __init__(self, url: str) -> None:
        self.url = url


@dataclass(frozen=True)
class _Trouble:
    """Failures in a row."""

    since: float
    patience: float
    last: FetchError


class SiteFetcher:
    def __init__(
        self, site: str, settings: Settings, download: Download, wait: float = 0.0
    ) -> None:
        self._site = site
        self._settings = settings
        self._download = download
        self._pace = Pace(settings)
        self._free_at = time.monotonic() + wait
        self._trouble: _Trouble | None = None
        self._cookies = CookieJar()
        self._robots: dict[str, Robots] = {}
        self._robots_expire_at = 0.0
        self._proxies: dict[str, str | None] = {}
        self._headers = {
            "User-Agent": user_agent(settings),
            "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
        }
        self.requests = 0  # robots.txt aside

    @property
    def sitemaps(self) -> list[str]:
        return [url for robots in self._robots.values() for url in robots.sitemaps]

    @property
    def origin(self) -> str | None:
        """The scheme and host under which the site first answered."""
        return next(iter(self._robots), None)

    @property
    def idle_for(self) -> float:
        """Seconds until the site may be asked again."""
        return self._free_at - time.monotonic()

    async def allows(self, url: str) -> bool:
        origin = origin_of(url)
        if time.monotonic() > self._robots_expire_at:
            self._robots.clear()
            self._robots_expire_at = time.monotonic() + ROBOTS_LIFETIME
        if origin not in self._robots:
            self._robots[origin] = robots = await self._fetch_robots(origin)
            if robots.crawl_delay:
                waited = self._pace.wait
                self._pace.crawl_delay = max(robots.crawl_delay, self._pace.crawl_delay or 0)
                self._free_at += self._pace.wait - waited
        return self._robots[origin].allows(url)

    async def answers(self, origin: str) -> bool:
        try:
            await self._once(f"{origin}/robots.txt", {}, Terms(self._settings, cut_at=1))
        except FetchError:
            return False
        return True

    def forbids(self, url: str) -> bool:
        """By the robots.txt files that have been read already."""
        robots = self._robots.get(origin_of(url))
        return robots is not None and not robots.allows(url)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Keep the site's pace before and after requests that go out another way."""
        await asyncio.sleep(max(self.idle_for, 0))
        try:
            yield
        finally:
            self._free_at = time.monotonic() + self._pace.wait

    async def get(
        self,
        url: str,
        headers: Mapping[str, str] | None = None,
        *,
        html_only: bool = False,
        follow: Callable[[str], bool] = lambda _: True,
    ) -> Reply:
        """Fetch `url`, and each redirect on this site that `follow` agrees to."""
        terms = Terms(self._settings, html_only)
        for _ in range(self._settings.max_redirects + 1):
            if site_of(url) != self._site:
                raise MovedError(url)
            check_url(url, self._settings)
            if not await self.allows(url):
                raise RefusedError("robots", f"The site's robots.txt forbids fetching {url}")
            reply = await self._with_retries(url, headers or {}, terms)
            if not (url := _redirect_target(reply)):
                return reply
            if not follow(url):
                raise MovedError(url)
            headers = None
        limit = self._settings.max_redirects
        raise RefusedError("too-many-redirects", f"Over {limit} redirects (--max-redirects).")

    async def _fetch_robots(self, origin: str) -> Robots:
        url, terms = f"{origin}/robots.txt", Terms(self._settings, cut_at=MAX_ROBOTS_BYTES)
        try:
            for _ in range(_ROBOTS_REDIRECTS + 1):
                check_url(url, self._settings)
                reply = await self._with_retries(url, {}, terms)
                if not (url := _redirect_target(reply)):
                    break
        except FetchError as error:
            return self._unreachable(SiteClosedError(error.kind, str(error)))
        robots = Robots.from_reply(reply.status, reply.body)
        if robots.unreachable:
            message = f"robots.txt answers {reply.status}, which forbids the whole site."
            return self._unreachable(SiteClosedError("robots-unreachable", message))
        return robots

    def _unreachable(self, error: SiteClosedError) -> Robots:
        """One dead scheme or `www.` twin of a site that answers is only forbidden."""
        if not self._robots:
            raise error
        self._trouble = None
        return Robots.from_reply(503, b"")

    async def _with_retries(self, url: str, headers: Mapping[str, str], terms: Terms) -> Reply:
        tries = 0
        while True:
            tries += 1
            try:
                reply = await self._once(url, headers, terms)
            except FetchError as error:
                if isinstance(error, RefusedError | SiteClosedError) or tries > _RETRIES:
                    raise
            else:
                told_when = "retry-after" in reply.headers
                allowed = _RETRIES_WHEN_TOLD_WHEN if told_when else _RETRIES
                if reply.status not in _PASSING_TROUBLE or tries > allowed:
                    return reply

    async def _once(self, url: str, headers: Mapping[str, str], terms: Terms) -> Reply:
        self._check_patience()
        if (wait := self.idle_for) > 0:
            await asyncio.sleep(wait)
        origin = origin_of(url)
        if origin not in self._proxies:
            self._proxies[origin] = proxy_for(url)
        url = f"{origin}/{url.split('/', 3)[3]}"  # a link's user and password are not ours to send
        meta = {"terms": terms, "proxy": self._proxies[origin], "verbatim_url": True}
        request = Request(url, headers={**self._headers, **headers}, meta=meta)
        if len(self._cookies):
            self._cookies.add_cookie_header(request)
        started = time.monotonic()
        self.requests += not terms.cut_at
        try:
            response = await self._download(request)
        except FetchError as error:
            silent = error.kind in _NO_REPLY
            self._note(None if silent else 200, started, error if silent else None)
            raise
        if b"Set-Cookie" in response.headers:
            self._cookies.extract_cookies(response, request)
        said = {
            name.decode("latin-1").lower(): values[-1].decode("utf-8", "replace")
            for name, values in response.headers.items()
        }
        status = response.status
        failure = status_error(status) if status >= 500 or status == 429 else None
        self._note(status, started, failure, retry_after(said))
        return Reply(url, response.status, said, response.body)

    def _check_patience(self) -> None:
        if (wait := self.idle_for) > _LONGEST_WAIT:
            raise SiteClosedError("busy", f"The site asks for a pause of {wait:,.0f} s.")
        if trouble := self._trouble:
            own_pace = max(self._settings.delay, self._pace.crawl_delay or 0)
            if self._free_at - trouble.since > trouble.patience + _RETRIES * own_pace:
                raise SiteClosedError(trouble.last.kind, f"It was given up. {trouble.last}")

    def _note(
        self,
        status: int | None,
        started: float,
        failure: FetchError | None,
        asked_wait: float | None = None,
    ) -> None:
        now = time.monotonic()
        self._pace.note(status, now - started, asked_wait)
        self._free_at = now + self._pace.wait
        since = self._trouble.since if self._trouble else now
        patience = _PATIENCE_WHEN_TOLD_WHEN if asked_wait else _PATIENCE
        self._trouble = _Trouble(since, patience, failure) if failure else None


def status_error(status: int) -> FetchError:
    return FetchError(f"http-{status}", f"The server answered {status}.")


def _redirect_target(reply: Reply) -> str:
    if reply.status not in _REDIRECTS or "location" not in reply.headers:
        return ""
    if target := resolve(reply.headers["location"], reply.url):
        return target
    raise RefusedError("bad-url", "A redirect leads to something other than an http(s) URL.")
