"""What an open page may ask for, and how the `Client` fetches it on the page's behalf."""

import asyncio
import json
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from cachetools import TTLCache

from crawler.errors import FetchError, FormscoutError, RefusedError
from crawler.net.client import Client
from crawler.net.graphql import is_mutation
from crawler.net.messages import HEADER_ENCODING, Reply, Request
from crawler.net.urls import origin_of, resolve, site_of
from crawler.resources import word_lists
from crawler.settings import MEBIBYTE, Settings

if TYPE_CHECKING:
    from playwright import async_api

MAX_REQUESTS = 60  # for loading a page, and again for each thing that is done on it

_DATA = ("xhr", "fetch")
_NEEDED = frozenset({"document", "script", *_DATA})  # for a page's forms and its text
_NEEDED_TO_DRAW = _NEEDED | {"stylesheet", "image"}
_MOST_IMAGES = 40  # of those requests; the rest are left to scripts and style sheets
_NOT_SENT_ON = ("sec-", "if-", "content-", "host", "connection", "range", "upgrade")
_NOT_HANDED_BACK = frozenset({"content-length", "transfer-encoding", "location", "link", "alt-svc"})
_ALLOW_ORIGIN = "access-control-allow-origin"
_WALL_SCRIPTS = re.compile("|".join(word_lists("barriers")["wall"]["scripts"]), re.IGNORECASE)

ScriptCache = TTLCache[str, Reply]


@dataclass(frozen=True, repr=False)  # it may hold keys and cookies
class Exchange:
    """A request for data that a page's script made, and its reply or why it got none."""

    request: Request
    headers: Mapping[str, str]
    reply: Reply | None = None
    error: FormscoutError | None = None


class WallFinder(Protocol):
    """Gives the error for a reply that is a bot wall. `pages.barriers.wall_of` is the one."""

    def __call__(
        self, reply: Reply, settings: Settings, *, reloads: bool = False
    ) -> FetchError | None: ...


def script_cache() -> ScriptCache:
    """A site's pages share most of their scripts, and each costs the site a request."""
    return TTLCache(32 * MEBIBYTE, 3600, getsizeof=lambda reply: max(len(reply.body), 65536))


class PageRequests:
    """Answers each request of one page. All its methods run on the browser's thread."""

    def __init__(
        self,
        client: Client,
        scripts: ScriptCache,
        wall_of: WallFinder,
        document: Reply,
        *,
        drawn: bool = False,
        allow_post: bool = False,
    ) -> None:
        """With `drawn`, style sheets and images are fetched too.

        With `allow_post`, its scripts may POST for data while it loads.
        """
        self._needed = _NEEDED_TO_DRAW if drawn else _NEEDED
        self._images = 0
        self.document = document  # the reply that the page now shown came in
        self.waiting = 0
        self.closed = False
        self.wall: FetchError | None = None  # once it is met, nothing more is fetched
        self._wall_of = wall_of
        self._client = client
        self._scripts = scripts
        self._ready: Reply | None = document  # fetched, for Chromium to ask for next
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.exchanges: list[Exchange] = []  # since they were last taken
        self.begin(allow_post=allow_post)
        self._acted_on = False

    def begin(self, *, allow_post: bool = False) -> None:
        """Start the count again, for the next thing that is done on the page."""
        self.sent = 0
        self._acted_on = True
        self.failure: FormscoutError | None = None  # why the page could not go on to another
        self._methods: tuple[str, ...] = ("GET", "POST") if allow_post else ("GET",)

    def forbid_post(self) -> None:
        self._methods = ("GET",)

    async def answer(self, route: "async_api.Route") -> None:
        asked = route.request
        self.waiting += 1
        try:
            if asked.resource_type == "stylesheet" and "stylesheet" not in self._needed:
                # Some scripts give up if one fails to load, and none needs what it says.
                await route.fulfill(content_type="text/css", body="")
            elif not (reply := await self._reply_to(asked)):
                await route.abort("aborted")  # unlike other errors, this leaves the page standing
            elif asked.is_navigation_request():
                await self._show(route, reply)
            else:
                await _hand_back(route, reply)
        finally:
            self.waiting -= 1

    async def _reply_to(self, asked: "async_api.Request") -> Reply | None:
        url, navigates = resolve(asked.url), asked.is_navigation_request()
        if (
            not url
            or self.wall
            or _WALL_SCRIPTS.search(url)
            or asked.resource_type not in self._needed
            or (navigates and asked.frame.parent_frame)
        ):
            return None
        self._images += asked.resource_type == "image"
        if asked.resource_type == "image" and self._images > _MOST_IMAGES:
            return None
        if navigates and self._ready and self._ready.url == url:
            return self._ready
        if navigates and self._is_reload(url):
            # A wall that we do not know by sight now wants to show the token that it has earned.
            self.wall = self._wall_of(self.document, self._client.settings, reloads=True)
            return None
        request, headers = await _request_of(asked, url)
        if navigates and self._returns_with_cookie(url, headers.get("cookie", "")):
            self.wall = self._wall_of(self.document, self._client.settings, reloads=True)
            if self.wall:
                return None
        try:
            reply = await self._fetch(request, headers, asked)
        except FormscoutError as error:
            self.failure = error if navigates else self.failure
            self._note(asked, Exchange(request, headers, error=error))
            return None
        if wall := self._wall_in(reply, asked):
            self.wall, self.failure = wall if navigates else None, wall
            self._note(asked, Exchange(request, headers, error=wall))
            return None
        self._note(asked, Exchange(request, headers, reply))
        # Chromium never sees the redirect, so it would take another origin's data for the page's.
        hidden = origin_of(reply.url) != origin_of(url) and _ALLOW_ORIGIN not in reply.headers
        return None if hidden and asked.resource_type in _DATA else reply

    def _note(self, asked: "async_api.Request", exchange: Exchange) -> None:
        if asked.resource_type in _DATA:
            self.exchanges = [*self.exchanges[-MAX_REQUESTS:], exchange]

    def _is_reload(self, url: str) -> bool:
        return not self._acted_on and url == self.document.url

    def _returns_with_cookie(self, url: str, cookies: str) -> bool:
        """To its own path under another query, with a cookie that no server gave it."""
        given = self.document.headers.get("set-cookie", "")
        is_back = url.partition("?")[0] == self.document.url.partition("?")[0]
        return is_back and not self._acted_on and any(c not in given for c in cookies.split("; "))

    def _wall_in(self, reply: Reply, asked: "async_api.Request") -> FetchError | None:
        if asked.resource_type not in ("document", *_DATA):
            return None
        if asked.is_navigation_request() and self._is_reload(reply.url):  # by way of another page
            return self._wall_of(self.document, self._client.settings, reloads=True)
        return self._wall_of(reply, self._client.settings)

    async def _fetch(
        self, request: Request, headers: Mapping[str, str], asked: "async_api.Request"
    ) -> Reply:
        url = request.url
        may_post = self._acted_on or asked.resource_type in _DATA
        if request.method not in (self._methods if may_post else ("GET",)):
            raise post_refusal(self.document.url)
        if is_mutation(request):
            raise RefusedError("mutation", "A GraphQL mutation is never sent.")
        is_script = asked.resource_type == "script"
        if is_script and (kept := self._scripts.get(url)):
            return kept
        # Requests wait here, not in the client, so that none is sent once the page is closed.
        async with self._turns[site_of(url)]:
            if self.closed or self.sent >= MAX_REQUESTS:
                message = f"{self.document.url} makes more than {MAX_REQUESTS} requests."
                raise RefusedError("too-many-requests", message)
            self.sent += 1
            sending = self._client.submit(request, headers, retry=asked.is_navigation_request())
            reply = await asyncio.wrap_future(sending)
        uncacheable = re.search("no-(store|cache)", reply.headers.get("cache-control", ""))
        if is_script and reply.status == 200 and not uncacheable:
            with suppress(ValueError):  # larger than the whole cache
                self._scripts[url] = reply
        return reply

    async def _show(self, route: "async_api.Route", reply: Reply) -> None:
        if reply.url == resolve(route.request.url):
            self.document, self._ready, self.exchanges = reply, None, []
            await _hand_back(route, reply)
        else:
            # Chromium would follow a real redirect without asking us, and find no network.
            self._ready = reply
            target = json.dumps(reply.url).replace("<", "\\u003c")
            script = f"<script>location.replace({target})</script>"
            await route.fulfill(content_type="text/html", body=script)


async def _request_of(asked: "async_api.Request", url: str) -> tuple[Request, dict[str, str]]:
    body = asked.post_data_buffer.decode(errors="replace") if asked.post_data_buffer else None
    headers = await asked.all_headers()
    return Request(asked.method, url, body, headers.get("content-type")), {
        name: text.encode().decode(HEADER_ENCODING)
        for name, text in headers.items()
        if not name.startswith(_NOT_SENT_ON)
    }


def post_refusal(url: str) -> RefusedError:
    return RefusedError(
        "post", f"The search at {url} is sent by POST. To allow it, give --allow-post."
    )


async def _hand_back(route: "async_api.Route", reply: Reply) -> None:
    headers = {
        name: text.encode(HEADER_ENCODING).decode(errors="replace")
        for name, text in reply.headers.items()
        if name not in _NOT_HANDED_BACK
    }
    # Where the header is missing, Playwright adds one that lets any page read the reply.
    headers.setdefault(_ALLOW_ORIGIN, origin_of(reply.url))
    headers.setdefault("content-type", "text/html")
    await route.fulfill(status=reply.status, headers=headers, body=reply.body)
