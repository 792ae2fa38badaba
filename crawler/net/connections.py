"""One HTTP/1.1 connection, opened only to an address that passes the address rule."""

import asyncio
import re
import socket
import ssl
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from typing import Any, Self
from urllib.parse import unquote_to_bytes

import certifi
import h11
from ada_url import URL
from aiohappyeyeballs import start_connection

from crawler.errors import FetchError, TransientError
from crawler.net.guard import check_address
from crawler.net.messages import HEADER_ENCODING
from crawler.net.threads import in_thread
from crawler.net.urls import origin_of
from crawler.settings import Settings

_CONNECT_SECONDS = 10
_HEAD_BYTES = 256 * 1024
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_SPACE_AFTER_NAME = re.compile(rb"(?m)^([-\w]+)[ \t]+:")
# The status line, a header, or the continuation of one.
_GOOD_LINE = re.compile(rb"(?m)(?:\A|^[-!#$%&'*+.^`|~\w]+:|^[ \t])[^\x00\n\x0b\x0c\r]*\r?\n")


class HttpConnection:
    """It has no timeouts once it is open: one deadline covers a whole download."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._protocol = h11.Connection(h11.CLIENT, _HEAD_BYTES)
        self._unread = b""
        self._proxy_login: dict[str, str] | None = None  # None unless a proxy forwards for us

    @classmethod
    async def open(cls, url: str, proxy: str | None, login: str, settings: Settings) -> Self:
        """`login` is a Proxy-Authorization, in place of one from the proxy's URL."""
        site, peer = URL(url), URL(proxy or url)
        connected = await _connect(peer, settings, is_proxy=bool(proxy))
        connection = cls(*await asyncio.open_connection(sock=connected))
        try:
            await connection._start_tls(peer)
            if proxy and site.protocol == "https:":
                await connection._tunnel(f"{site.hostname}:{_port(site)}", _login(peer, login))
                await connection._start_tls(site)
            elif proxy:
                connection._proxy_login = _login(peer, login)
        except BaseException:
            connection.close()
            raise
        return connection

    @property
    def is_reusable(self) -> bool:
        done = self._protocol.our_state is self._protocol.their_state is h11.DONE
        closed = self._reader.at_eof() or self._writer.is_closing()
        # What came unasked would be taken for the next reply. A StreamReader has no public peek.
        unasked = self._protocol.trailing_data[0] or self._unread or vars(self._reader)["_buffer"]
        return done and not closed and not unasked

    def close(self) -> None:
        self._writer.transport.abort()

    async def request(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes | None
    ) -> h11.Response:
        """Send a request, and read its reply as far as the body."""
        target = url.removeprefix(origin_of(url)) if self._proxy_login is None else url
        sent = {"host": url.split("/", 3)[2], **headers, **(self._proxy_login or {})}
        if body is not None:
            sent["content-length"] = str(len(body))
        return await self._send(method, target, sent, body)

    async def read(self) -> bytes:
        """The next part of the body, or nothing at its end."""
        while (event := self._protocol.next_event()) is h11.NEED_DATA:
            self._protocol.receive_data(self._unread or await self._reader.read(_HEAD_BYTES))
            self._unread = b""
        return event.data if isinstance(event, h11.Data) else b""

    async def _send(
        self, method: str, target: str, headers: Mapping[str, str], body: bytes | None
    ) -> h11.Response:
        protocol = self._protocol
        if protocol.our_state is h11.DONE:
            protocol.start_next_cycle()
        lines = [
            (key.title().encode(), text.encode(HEADER_ENCODING)) for key, text in headers.items()
        ]
        message = protocol.send(h11.Request(method=method, target=target, headers=lines))
        message += protocol.send(h11.Data(body)) if body else b""
        self._writer.write(message + protocol.send(h11.EndOfMessage()))
        while True:  # past any 1xx
            protocol.receive_data(await self._read_head())
            if isinstance(reply := protocol.next_event(), h11.Response):
                return reply

    async def _read_head(self) -> bytes:
        """Leaves out malformed header lines, as browsers do. h11 would refuse the reply."""
        while not (end := _END_OF_HEAD.search(self._unread, 0, _HEAD_BYTES)):
            if len(self._unread) > _HEAD_BYTES:
                raise h11.RemoteProtocolError("its headers are too long")
            if not (received := await self._reader.read(_HEAD_BYTES)):
                raise h11.RemoteProtocolError("it closed the connection before the headers ended")
            self._unread = (self._unread + received).lstrip()
        head, self._unread = self._unread[: end.start() + 1], self._unread[end.end() :]
        return b"".join(_GOOD_LINE.findall(_SPACE_AFTER_NAME.sub(rb"\1:", head))) + b"\r\n"

    async def _tunnel(self, address: str, login: Mapping[str, str]) -> None:
        reply = await self._send("CONNECT", address, {"host": address, **login}, None)
        if reply.status_code >= 300:
            message = f"For {address}, the proxy answered {reply.status_code}."
            raise FetchError("connection", message)
        self._protocol = h11.Connection(h11.CLIENT, _HEAD_BYTES)

    async def _start_tls(self, peer: URL) -> None:
        if peer.protocol == "https:":
            name = peer.hostname.strip("[]")
            await self._writer.start_tls(_trusted_authorities(), server_hostname=name)


async def _connect(peer: URL, settings: Settings, *, is_proxy: bool) -> socket.socket:
    try:
        addresses = await _look_up(peer.hostname.strip("[]"), _port(peer))
        # Connecting by number leaves no second look-up that could give another answer.
        for *_, address in () if is_proxy else addresses:
            check_address(address[0], settings)
        async with asyncio.timeout(min(settings.download_timeout / 2, _CONNECT_SECONDS)):
            return await start_connection(addresses, happy_eyeballs_delay=0.25)
    except OSError as error:
        reason = error.strerror or "no answer"
        if is_proxy:
            raise TransientError("proxy", f"The proxy took no connection: {reason}.") from None
        if isinstance(error, socket.gaierror):
            raise TransientError("dns", f"No address was found for {peer.hostname}.") from None
        message = f"The connection to {peer.host} failed: {reason}."
        raise TransientError("connection", message) from None


async def _look_up(host: str, port: int) -> list[Any]:
    try:
        return socket.getaddrinfo(host, port, 0, socket.SOCK_STREAM, 0, socket.AI_NUMERICHOST)
    except socket.gaierror:  # a name, which takes a thread
        return await in_thread(socket.getaddrinfo, host, port, 0, socket.SOCK_STREAM)


def _port(peer: URL) -> int:
    return int(peer.port or (443 if peer.protocol == "https:" else 80))


def _login(proxy: URL, given: str) -> dict[str, str]:
    secret = b64encode(unquote_to_bytes(f"{proxy.username}:{proxy.password}")).decode()
    return {"proxy-authorization": given or f"Basic {secret}"} if given or proxy.username else {}


@cache
def _trusted_authorities() -> ssl.SSLContext:
    """certifi's, and the system's or those in `SSL_CERT_FILE`."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context
