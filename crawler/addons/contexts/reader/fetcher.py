"""Fetching pages for readers, under the same rules as a crawl."""

import time
from collections import OrderedDict
from threading import Lock
from typing import Self

from crawler.addons.contexts.analysis.content import Content, read_content
from crawler.addons.contexts.analysis.mining import MAX_URL
from crawler.catalog.store import Catalog
from crawler.errors import InputError
from crawler.net.client import Client
from crawler.net.messages import FetchError, RefusedError
from crawler.net.urls import origin_of
from crawler.pages.parse import parse_page
from crawler.seeding.seed_lists import parse_seed
from crawler.settings import Settings

_KEPT_PAGES = 32
_KEPT_SECONDS = 300


def web_address(text: str) -> str:
    """As a profile stores it: resolved, and with no password."""
    url = parse_seed(text).url
    if len(url) > MAX_URL:
        raise InputError(f"An address can be at most {MAX_URL:,} characters long.")
    return f"{origin_of(url)}/{url.split('/', 3)[3]}"


class Desk:
    """All readers share one, and so one pace at each site. It keeps no cookies."""

    def __init__(self, catalog: Catalog, settings: Settings) -> None:
        self.catalog = catalog
        self._settings = settings
        self._client = Client(settings, keep_cookies=False)
        # By reader, or a quick answer would tell one of them what another has been reading.
        self._kept: OrderedDict[tuple[int, str], tuple[float, Content]] = OrderedDict()
        self._lock = Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def page(self, reader_id: int, address: str) -> Content:
        """It is kept for some minutes, so that rating or bookmarking it fetches nothing."""
        url = web_address(address)
        with self._lock:
            expiry, content = self._kept.get((reader_id, url), (0.0, None))
        if content and expiry > time.monotonic():
            return content
        try:
            content = self.fetch(url)
        except FetchError as error:
            fallback = parse_seed(address).fallback_url
            if fallback is None or isinstance(error, RefusedError):
                raise
            content = self.fetch(fallback)
        with self._lock:
            for key in ((reader_id, url), (reader_id, content.page.url)):
                self._kept[key] = time.monotonic() + _KEPT_SECONDS, content
                self._kept.move_to_end(key)
            while len(self._kept) > _KEPT_PAGES:
                self._kept.popitem(last=False)
        return content

    def fetch(self, url: str) -> Content:
        reply = self._client.get(url)
        if not 200 <= reply.status < 300:
            raise FetchError("status", f"{reply.url} answered with HTTP status {reply.status}.")
        media_type = reply.headers.get("content-type", "text/html").partition(";")[0]
        if "html" not in media_type.lower():
            raise FetchError("not-html", f"{reply.url} is {media_type}, not a web page.")
        page = parse_page(web_address(reply.url), reply.body, reply.headers, self._settings)
        return read_content(page)
