"""Scrapy's downloader, between the `Fetcher` above it and the `Transport` below.

Each request passes the downloader's middlewares, cache and stats. Scrapy's own download handlers
cannot refuse an address at the moment of connecting, or leave a body unread.
"""

import asyncio
import time
from collections.abc import Mapping
from typing import Any

import scrapy
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from scrapy.utils.request import RequestFingerprinter

from crawler.errors import RefusedError
from crawler.net.guard import check_url
from crawler.net.messages import HEADER_ENCODING, Reply, Request, RequestLimits, merge_headers
from crawler.net.transport import Transport
from crawler.settings import Settings


class ScrapyDownload:
    """A `Download` through a running Scrapy engine."""

    def __init__(self, crawler: Crawler) -> None:
        self._engine = crawler.engine
        own = crawler.settings.getdict("DEFAULT_REQUEST_HEADERS")
        own |= {"User-Agent": crawler.settings["USER_AGENT"]}
        self._own_headers = _merged(Headers({key: value for key, value in own.items() if value}))

    async def __call__(
        self, request: Request, headers: Mapping[str, str], limits: RequestLimits
    ) -> Reply:
        if self._engine.needs_backout():  # Scrapy is closing, and waits for downloads to cease
            raise asyncio.CancelledError
        sent = scrapy.Request(
            request.url,
            method=request.method,
            headers={**headers, **self._own_headers},
            body=(request.body or "").encode(),
            encoding=HEADER_ENCODING,
            meta={"limits": limits, "verbatim_url": True},
        )
        try:
            response = await self._engine.download_async(sent)
        except IgnoreRequest:
            raise RefusedError("ignored", f"A Scrapy middleware dropped {request.url}") from None
        received, cached = _merged(response.headers), "cached" in response.flags
        return Reply(request.url, response.status, received, response.body, cached)


class TransportHandler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._transport = Transport()

    async def download_request(self, request: scrapy.Request) -> Response:
        # A user's pipeline or middleware may send a request of its own.
        limits = request.meta.get("limits") or RequestLimits(Settings.load())
        check_url(request.url, limits.settings)
        started, proxy = time.monotonic(), request.meta.get("proxy")
        reply = await self._transport.download(
            Request(request.method, request.url, request.body.decode(errors="replace")),
            _merged(request.headers),
            limits,
            f"http://{proxy}" if proxy and "://" not in proxy else proxy,
        )
        request.meta["download_latency"] = time.monotonic() - started  # for AutoThrottle
        kind = responsetypes.from_content_type(reply.headers.get("content-type") or "text/html")
        lines = {
            name: value.encode(HEADER_ENCODING).split(b"\n")
            for name, value in reply.headers.items()
        }
        return kind(request.url, reply.status, lines, reply.body)

    async def close(self) -> None:
        self._transport.close()


class CacheKey(RequestFingerprinter):
    """Keeps a reply whose body was left unread from answering a request that needs the body."""

    def fingerprint(self, request: scrapy.Request) -> bytes:
        limits: Any = request.meta.get("limits")
        return super().fingerprint(request) + (b"h" if limits and limits.html_only else b"")


def _merged(headers: Headers) -> dict[str, str]:
    return merge_headers((name, value) for name, values in dict.items(headers) for value in values)
