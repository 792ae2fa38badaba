"""One HTTP/1.1 connection, direct or through a proxy."""

import asyncio
import re
from base64 import b64encode
from collections.abc import Mapping
from typing import Self
from urllib.parse import unquote_to_bytes

import h11
from ada_url import URL

from crawler.errors import FetchError, TransientError
from crawler.net.messages import HEADER_ENCODING
from crawler.net.proxies import SOCKS
from crawler.net.sockets import connect, connect_by_socks, port_of
from crawler.net.tls import handshake_error, tls_context
from crawler.net.urls import origin_of
from crawler.settings import Settings

_PROXY_WANTS_LOGIN = 407
_HEAD_BYTES = 256 * 1024
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_SPACE_AFTER_NAME = re.compile(rb"(?m)^([-\w]+)[ \t]+:")
_STATUS_LINE = re.compile(rb"(?i)HTTP/(1\.0)?[\d.]*[ \t]+(\d{3})(?!\d)")
# A header, or the continuation of one.
_GOOD_LINE = re.compile(rb"(?m)^(?:[-!#$%&'*+.^`|~\w]+:|[ \t])[^\x00\n\x0b\x0c\r]*\r?\n")
_NO_LENGTH = re.compile(rb"(?im)^content-length:(?![ \t]*\d[\d, \t]*\r?$).*\n")
_TRANSFER_CODING = re.compile(rb"(?im)^transfer-encoding:(.*)\n")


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
        if peer.protocol in SOCKS:
            connected = await connect_by_socks(site, peer, settings)
        else:
            connected = await connect(peer, settings, is_proxy=bool(proxy))
        connection = cls(*await asyncio.open_connection(sock=connected))
        try:
            if proxy and peer.protocol not in SOCKS:
                await connection._pass_proxy(site, peer, _login(peer, login))
            await connection._start_tls(site, settings.allow_old_tls)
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
        reply = await self._send(method, target, sent, body)
        if reply.status_code == _PROXY_WANTS_LOGIN and self._proxy_login is not None:
            raise _login_refused()
        return reply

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
        while not (end := _END_OF_HEAD.search(self._unread, 0, _HEAD_BYTES)):
            if len(self._unread) > _HEAD_BYTES:
                raise h11.RemoteProtocolError("its headers are too long")
            if not (received := await self._reader.read(_HEAD_BYTES)):
                raise h11.RemoteProtocolError("it closed the connection before the headers ended")
            self._unread = (self._unread + received).lstrip()
        head, self._unread = self._unread[: end.start() + 1], self._unread[end.end() :]
        return _mended(head)

    async def _pass_proxy(self, site: URL, proxy: URL, login: dict[str, str]) -> None:
        """Open a tunnel to an https site. Other requests go to the proxy, with the login."""
        address = f"{site.hostname}:{port_of(site)}"
        try:
            await self._start_tls(proxy, allow_old=False)
            if site.protocol != "https:":
                self._proxy_login = login
                return
            reply = await self._send("CONNECT", address, {"host": address, **login}, None)
        except (FetchError, h11.RemoteProtocolError):
            message = f"The proxy does not answer as one whose URL starts with {proxy.protocol}."
            raise TransientError("proxy", message) from None
        if reply.status_code == _PROXY_WANTS_LOGIN:
            raise _login_refused()
        if reply.status_code >= 300:
            message = f"For {address}, the proxy answered {reply.status_code}."
            raise (TransientError if reply.status_code >= 500 else FetchError)(
                "connection", message
            )
        self._protocol = h11.Connection(h11.CLIENT, _HEAD_BYTES)

    async def _start_tls(self, peer: URL, allow_old: bool) -> None:
        if peer.protocol == "https:":
            name = peer.hostname.strip("[]")
            try:
                await self._writer.start_tls(tls_context(allow_old), server_hostname=name)
            except OSError as error:
                raise handshake_error(error, peer.host, allow_old) from None


def _mended(head: bytes) -> bytes:
    """Without the faults that browsers forgive, and for which h11 would refuse the reply."""
    first, _, lines = head.partition(b"\n")
    if status := _STATUS_LINE.match(first):
        first = b"HTTP/%b %b\r" % (status[1] or b"1.1", status[2])
    lines = b"".join(_GOOD_LINE.findall(_SPACE_AFTER_NAME.sub(rb"\1:", lines.lstrip())))
    is_chunked = any(b"chunked" in each.lower() for each in _TRANSFER_CODING.findall(lines))
    lines = _TRANSFER_CODING.sub(b"", _NO_LENGTH.sub(b"", lines))
    return first + b"\n" + lines + b"Transfer-Encoding: chunked\r\n" * is_chunked + b"\r\n"


def _login_refused() -> FetchError:
    return FetchError("proxy", "The proxy wants another user name or password (status 407).")


def _login(proxy: URL, given: str) -> dict[str, str]:
    secret = b64encode(unquote_to_bytes(f"{proxy.username}:{proxy.password}")).decode()
    return {"proxy-authorization": given or f"Basic {secret}"} if given or proxy.username else {}
