"""The way out for all but crawls: a blocking HTTP client that keeps the same rules."""

import socket
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Self

import httpcore
import httpx

from crawler.net.bodies import check_size, gunzip
from crawler.net.connections import open_pool, time_limit
from crawler.net.guard import check_url, proxy_for
from crawler.net.messages import FetchError, RefusedError, Reply, Request
from crawler.net.politeness import LONGEST_BACK_OFF, Pace, retry_after, user_agent
from crawler.net.robots import MAX_ROBOTS_BYTES, ROBOTS_LIFETIME, Robots
from crawler.net.urls import origin_of, resolve, site_of
from crawler.settings import Settings, variable

_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_ROBOTS_REDIRECTS = 5  # RFC 9309
_SITES_REMEMBERED = 1000
_BYTE_FOR_BYTE = "latin-1"  # a cookie goes back as it came, whatever its encoding
_SAFE_ELSEWHERE = frozenset({"accept", "accept-language"})  # others may hold a key


@dataclass
class _Site:
    pace: Pace
    last_reply: float = float("-inf")
    turn: threading.Lock = field(default_factory=threading.Lock)
    robots: dict[str, tuple[Robots, float]] = field(default_factory=dict)  # by origin; its expiry
    reading_robots: threading.Lock = field(default_factory=threading.Lock)


class Client:
    """Threads may share one. It sends a site one request at a time, and keeps cookies.

    robots.txt speaks to crawlers, so `obey_robots` is off for an API that the operator has set up.
    `keep_cookies` is off where one client fetches for many people, whom a site could follow.
    """

    def __init__(
        self, settings: Settings, *, obey_robots: bool = True, keep_cookies: bool = True
    ) -> None:
        self.settings = settings
        self._obey_robots = obey_robots
        self._cookie_policy = DefaultCookiePolicy(allowed_domains=None if keep_cookies else ())
        self._cookies = httpx.Cookies(CookieJar(self._cookie_policy))
        self._sites: OrderedDict[str, _Site] = OrderedDict()
        self._pools: dict[str | None, httpcore.ConnectionPool] = {}
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            while self._pools:
                self._pools.popitem()[1].close()

    def with_own_cookies(self) -> Self:
        """A new visitor to sites. It shares this one's pace and robots.txt, and closes with it."""
        visitor = copy(self)
        visitor._cookies = httpx.Cookies(CookieJar(self._cookie_policy))
        return visitor

    def get(self, url: str, headers: Mapping[str, str] | None = None) -> Reply:
        return self.send(Request("GET", url), headers)

    def send(self, request: Request, headers: Mapping[str, str] | None = None) -> Reply:
        """Follow redirects to a reply of any status, or raise `FetchError`."""
        extra = {name.lower(): value for name, value in (headers or {}).items()}
        request = replace(request, method=request.method.upper(), url=self._checked(request.url))
        first_url = request.url
        for _ in range(self.settings.max_redirects + 1):
            if self._obey_robots:
                self._check_robots(request.url)
            reply = self._exchange(request, extra, self.settings.max_body_bytes)
            check_size(len(reply.body), reply.url, self.settings)
            if (url := self._next_url(reply)) is None:
                return reply
            if origin_of(url) != origin_of(request.url):
                extra = {name: extra[name] for name in extra.keys() & _SAFE_ELSEWHERE}
            request = replace(request, url=url) if reply.status >= 307 else Request("GET", url)
        raise RefusedError(
            "too-many-redirects",
            f"{first_url} redirects more than {self.settings.max_redirects} times "
            f"({variable('max_redirects')}).",
        )

    def robots(self, url: str) -> Robots:
        """The robots.txt that speaks for `url`, fetched at most once a day."""
        url = self._checked(url)
        site, origin = self._site(url), origin_of(url)
        with site.reading_robots:
            robots, expiry = site.robots.get(origin, (None, 0.0))
            if robots is None or expiry <= time.monotonic():
                robots = self._fetch_robots(f"{origin}/robots.txt")
                lifetime = 0.0 if robots.unreachable else ROBOTS_LIFETIME
                site.robots[origin] = robots, time.monotonic() + lifetime
                site.pace.crawl_delay = max(r.crawl_delay or 0.0 for r, _ in site.robots.values())
            return robots

    def _check_robots(self, url: str) -> None:
        robots = self.robots(url)
        if robots.unreachable:
            raise FetchError(
                "robots-unreachable",
                f"{origin_of(url)}/robots.txt answers with an error, and until it can be read "
                "nothing there may be fetched.",
            )
        if not robots.allows(url):
            raise RefusedError("robots", f"The site's robots.txt forbids fetching {url}")

    def _fetch_robots(self, url: str) -> Robots:
        for _ in range(_ROBOTS_REDIRECTS + 1):
            reply = self._exchange(Request("GET", url), {}, MAX_ROBOTS_BYTES, keep_start=True)
            if (next_url := self._next_url(reply)) is None:
                break
            url = next_url
        return Robots.from_reply(reply.status, reply.body)

    def _checked(self, reference: str, base: str | None = None) -> str:
        """Resolve a URL and drop any password from it: we never log in."""
        if (url := resolve(reference, base)) is None:
            raise RefusedError("bad-url", f"{reference[:200]!r} is not an http or https URL.")
        url = f"{origin_of(url)}/{url.split('/', 3)[3]}"
        check_url(url, self.settings)
        return url

    def _next_url(self, reply: Reply) -> str | None:
        if reply.status in _REDIRECTS and "location" in reply.headers:
            return self._checked(reply.headers["location"], reply.url)
        return None

    def _site(self, url: str) -> _Site:
        name = site_of(url)
        with self._lock:
            site = self._sites.setdefault(name, _Site(Pace(self.settings)))
            self._sites.move_to_end(name)
            if len(self._sites) > _SITES_REMEMBERED:
                self._sites.popitem(last=False)
            return site

    def _exchange(
        self, request: Request, headers: Mapping[str, str], limit: int, *, keep_start: bool = False
    ) -> Reply:
        """One request in the site's turn. A body longer than `limit` is cut short, just past it."""
        site = self._site(request.url)
        with site.turn:
            wait = site.last_reply + site.pace.wait - time.monotonic()
            if wait > max(self.settings.delay, LONGEST_BACK_OFF):
                message = f"{site_of(request.url)} asks to be left alone for {wait:,.0f} s more."
                raise FetchError("busy", message)
            time.sleep(max(wait, 0.0))
            started = time.monotonic()
            try:
                with _plain_errors(request.url, self.settings):
                    reply = self._download(request, headers, limit, keep_start)
            except FetchError as error:
                if not isinstance(error, RefusedError):
                    site.pace.note(None, time.monotonic() - started)
                raise
            finally:
                site.last_reply = time.monotonic()
            site.pace.note(reply.status, site.last_reply - started, retry_after(reply.headers))
            return reply

    def _download(
        self, request: Request, headers: Mapping[str, str], limit: int, keep_start: bool
    ) -> Reply:
        url, sent = request.url, self._prepare(request, headers)
        # httpx would quote the path its own way; a site expects it as a browser sends it.
        address = httpcore.URL(
            scheme=sent.url.raw_scheme,
            host=sent.url.raw_host,
            port=sent.url.port,
            target=url.removeprefix(origin_of(url)),
        )
        with (
            time_limit(self.settings.download_timeout),
            self._pool(url).stream(
                sent.method, address, headers=sent.headers.raw, content=sent.content
            ) as response,
        ):
            head = httpx.Response(response.status, headers=response.headers, request=sent)
            head.headers.encoding = _BYTE_FOR_BYTE
            with self._lock:
                self._cookies.extract_cookies(head)
            said = dict(httpx.Headers(response.headers).items())
            length = said.get("content-length", "")
            if length.isdecimal() and not keep_start:
                check_size(int(length), url, self.settings)
            received = bytearray()
            for chunk in response.iter_stream():
                received += chunk
                if len(received) > limit:
                    break
        body = bytes(received)
        if not keep_start:
            check_size(len(body), url, self.settings)
        coding = said.pop("content-encoding", "").lower()
        if coding in ("gzip", "x-gzip"):
            body = gunzip(body, url, limit)
        elif body and coding in ("br", "deflate", "zstd"):
            raise FetchError(
                "bad-reply", f"{url} came packed as {coding}, which was not asked for."
            )
        return Reply(url, response.status, said, body)

    def _prepare(self, request: Request, headers: Mapping[str, str]) -> httpx.Request:
        fields = {"accept": "text/html,application/xhtml+xml,*/*;q=0.8", **headers}
        fields |= {"user-agent": user_agent(self.settings), "accept-encoding": "gzip"}
        if request.content_type:
            fields["content-type"] = request.content_type
        given = fields.pop("cookie", "").encode().decode(_BYTE_FOR_BYTE)
        prepared = httpx.Request(request.method, request.url, headers=fields, content=request.body)
        prepared.headers.encoding = _BYTE_FOR_BYTE
        with self._lock:
            self._cookies.set_cookie_header(prepared)
        if given:  # a page's scripts set cookies that we never see
            pairs = filter(None, f"{given}; {prepared.headers.get('cookie', '')}".split("; "))
            prepared.headers["cookie"] = "; ".join({p.partition("=")[0]: p for p in pairs}.values())
        return prepared

    def _pool(self, url: str) -> httpcore.ConnectionPool:
        proxy = proxy_for(url)
        with self._lock:
            if proxy not in self._pools:
                self._pools[proxy] = open_pool(proxy, self.settings)
            return self._pools[proxy]


@contextmanager
def _plain_errors(url: str, settings: Settings) -> Iterator[None]:
    """Turn what the libraries raise into a `FetchError` that a person can act on."""
    site = site_of(url) + (" (through the proxy)" if proxy_for(url) else "")
    try:
        yield
    except httpcore.TimeoutException:
        raise FetchError(
            "timeout",
            f"{url} did not arrive within {settings.download_timeout:g} s "
            f"({variable('download_timeout')}).",
        ) from None
    except socket.gaierror:
        raise FetchError("dns", f"No address was found for {site}.") from None
    except (httpcore.NetworkError, httpcore.ProxyError, OSError) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            message = f"The certificate of {site} cannot be trusted: {error}"
            raise FetchError("certificate", message) from None
        raise FetchError("connection", f"The connection to {site} failed: {error}") from None
    except httpcore.RemoteProtocolError as error:
        raise FetchError("bad-reply", f"{site} sent a broken reply: {error}") from None
    except (httpcore.LocalProtocolError, httpx.InvalidURL, UnicodeError):
        # The library's message would quote the header at fault, which may be a key.
        raise RefusedError("bad-url", f"No valid request can be made for {url}") from None
