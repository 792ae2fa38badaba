"""Scrapy's download handler for a crawl: one request, under the address rule and the limits.

Scrapy's own handlers cannot refuse an address at the moment of connecting while trusting the
operator's proxy, and they read a whole body before anything looks at its type.
"""

import socket
from dataclasses import dataclass
from functools import partial

import aiohttp
from aiohappyeyeballs import AddrInfoType
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from yarl import URL

from crawler.net.bodies import check_size
from crawler.net.guard import check_address
from crawler.net.messages import FetchError, RefusedError
from crawler.settings import Settings

_HTML_TYPES = ("text/html", "application/xhtml+xml")


@dataclass(frozen=True)
class Terms:
    """What a request may cost. It travels as `request.meta["terms"]`."""

    settings: Settings
    html_only: bool = False  # leave any other body unread
    cut_at: int | None = None  # stop reading past this many bytes, instead of refusing the body


class GuardedDownloadHandler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    async def download_request(self, request: Request) -> Response:
        terms: Terms = request.meta["terms"]
        proxy: str | None = request.meta.get("proxy")
        seconds = terms.settings.download_timeout
        try:
            async with self._session(guarded=not (proxy or terms.settings.allow_private)).get(
                URL(request.url, encoded=True),
                headers={
                    name.decode(): b",".join(values).decode(errors="replace")
                    for name, values in request.headers.items()
                },
                proxy=proxy,
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(total=seconds, sock_connect=min(seconds / 2, 10)),
            ) as answer:
                body = await _read_body(request.url, answer, terms)
                return Response(request.url, answer.status, answer.raw_headers, body)
        except aiohttp.ClientSSLError as error:
            raise RefusedError("certificate", f"No trusted connection: {error}") from None
        except aiohttp.ClientConnectorDNSError as error:
            raise FetchError("dns", f"{error.host} could not be looked up.") from None
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            reason = (error.strerror if isinstance(error, OSError) else None) or "no answer"
            if isinstance(error, aiohttp.ClientProxyConnectionError):
                raise FetchError("proxy", f"The proxy took no connection: {reason}.") from None
            raise FetchError("connection", f"The server took no connection: {reason}.") from None
        except aiohttp.ClientHttpProxyError as error:
            raise RefusedError("connection", f"The proxy answered {error.status}.") from None
        except TimeoutError:
            raise RefusedError(
                "timeout", f"The download took over {seconds:g} s (--download-timeout)."
            ) from None
        except (aiohttp.ClientError, ValueError) as error:
            raise FetchError("bad-reply", f"The reply broke off or was not HTTP: {error}") from None

    def _session(self, *, guarded: bool) -> aiohttp.ClientSession:
        """Guarded requests have a pool of their own, so none reuses an unchecked connection."""
        if guarded not in self._sessions:
            factory = partial(_public_socket, Settings()) if guarded else None
            self._sessions[guarded] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, socket_factory=factory),
                cookie_jar=aiohttp.DummyCookieJar(),
                max_field_size=65536,  # real content security policies outgrow the 8 KiB default
            )
        return self._sessions[guarded]

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()


def _public_socket(settings: Settings, address: AddrInfoType) -> socket.socket:
    family, kind, protocol, _, (ip, *_) = address
    check_address(ip, settings)
    return socket.socket(family, kind, protocol)


async def _read_body(url: str, answer: aiohttp.ClientResponse, terms: Terms) -> bytes:
    media_type = answer.headers.get("Content-Type", "text/html").lower()
    if terms.html_only and answer.status == 200 and not media_type.startswith(_HTML_TYPES):
        return b""
    body = bytearray()
    while chunk := await answer.content.readany():
        body += chunk
        if not terms.cut_at:
            check_size(max(len(body), answer.content_length or 0), url, terms.settings)
        elif len(body) > terms.cut_at:
            break
    return bytes(body)
