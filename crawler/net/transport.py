"""One HTTP exchange, within the limits on size and time."""

import asyncio
import ssl
from collections.abc import Mapping

import h11

from crawler.errors import FetchError, RefusedError, TransientError
from crawler.net.bodies import ACCEPT_ENCODING, check_size, decompress
from crawler.net.connections import HttpConnection
from crawler.net.guard import proxy_for
from crawler.net.messages import Reply, Request, RequestLimits, merge_headers
from crawler.net.urls import origin_of, site_of
from crawler.settings import Settings, variable

_KEEP_ALIVE = 4.0  # seconds: many servers close an idle connection after 5


class Transport:
    """The open connections of one event loop."""

    def __init__(self) -> None:
        self._idle: dict[object, tuple[HttpConnection, asyncio.TimerHandle]] = {}

    async def download(
        self,
        request: Request,
        headers: Mapping[str, str],
        limits: RequestLimits,
        proxy: str | None = None,
    ) -> Reply:
        url, settings = request.url, limits.settings
        proxy, headers = proxy or proxy_for(url), {**headers, "accept-encoding": ACCEPT_ENCODING}
        login = headers.pop("proxy-authorization", "")  # never for the site
        route = origin_of(url), proxy, login, settings.allow_private  # reuse no unchecked one
        connection = self._take(route)
        try:
            async with asyncio.timeout(settings.download_timeout):
                connection = connection or await HttpConnection.open(url, proxy, login, settings)
                return await _exchange(connection, request, headers, limits)
        except (OSError, h11.ProtocolError, UnicodeError) as error:
            raise _explain(error, url, settings) from None
        finally:
            if connection and connection.is_reusable and route not in self._idle:
                expiry = asyncio.get_running_loop().call_later(_KEEP_ALIVE, self._drop, route)
                self._idle[route] = connection, expiry
            elif connection:
                connection.close()

    def close(self) -> None:
        for route in list(self._idle):
            self._drop(route)

    def _take(self, route: object) -> HttpConnection | None:
        if route not in self._idle:
            return None
        connection, expiry = self._idle.pop(route)
        expiry.cancel()
        if connection.is_reusable:
            return connection
        connection.close()
        return None

    def _drop(self, route: object) -> None:
        if connection := self._take(route):
            connection.close()


async def _exchange(
    connection: HttpConnection, request: Request, headers: Mapping[str, str], limits: RequestLimits
) -> Reply:
    url, most = request.url, limits.cut_at or limits.settings.max_body_bytes
    sent = None if request.method == "GET" else (request.body or "").encode()
    head = await connection.request(request.method, url, headers, sent)
    status, received = head.status_code, merge_headers(head.headers.raw_items())
    unread = Reply(url, status, received, b"")
    if limits.html_only and status == 200 and not unread.is_html:
        return unread
    if not limits.cut_at and status != 304:
        check_size(int(received.get("content-length", 0)), url, limits.settings)
    body = bytearray()
    while len(body) <= most and (part := await connection.read()):
        body += part
    if not limits.cut_at:
        check_size(len(body), url, limits.settings)
    content = decompress(bytes(body), received.pop("content-encoding", "").lower(), url, most)
    if not limits.cut_at:
        check_size(len(content), url, limits.settings)
    return Reply(url, status, received, content)


def _explain(error: Exception, url: str, settings: Settings) -> FetchError:
    site = site_of(url)
    if isinstance(error, TimeoutError):
        limit = f"{settings.download_timeout:g} s ({variable('download_timeout')})"
        return FetchError("timeout", f"{url} did not arrive within {limit}.")
    if isinstance(error, ssl.SSLError):
        reason = getattr(error, "verify_message", None) or error.reason
        return FetchError("certificate", f"No trusted connection to {site}: {reason}.")
    if isinstance(error, OSError):
        reason = error.strerror or "it was closed"
        return TransientError("connection", f"The connection to {site} broke off: {reason}.")
    if isinstance(error, h11.RemoteProtocolError):
        return TransientError("bad-reply", f"{site} sent a broken reply: {error}")
    # The library's message would quote the header at fault, which may be a key.
    return RefusedError("bad-url", f"No valid request can be made for {url}")
