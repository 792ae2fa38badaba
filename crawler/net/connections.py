"""The client's sockets: opened only to checked addresses, and bound by one deadline a download."""

import socket
import ssl
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any
from urllib.parse import unquote

import httpcore
from ada_url import URL

from crawler.net.guard import check_address
from crawler.settings import Settings

_deadline: ContextVar[float] = ContextVar("deadline")


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Bound all that this thread does on a pool. A timeout for each read lets a reply drip on."""
    token = _deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


def open_pool(proxy: str | None, settings: Settings) -> httpcore.ConnectionPool:
    return httpcore.ConnectionPool(
        ssl_context=_certificates(),
        proxy=_proxy(proxy) if proxy else None,
        max_connections=None,
        max_keepalive_connections=20,
        keepalive_expiry=4.0,  # under the 5 s after which many servers hang up
        network_backend=_Dialer(settings, to_proxy=bool(proxy)),
    )


def _proxy(url: str) -> httpcore.Proxy:
    parsed = URL(url)
    login = (unquote(parsed.username).encode(), unquote(parsed.password).encode())
    return httpcore.Proxy(parsed.origin, auth=login if parsed.username else None)


@cache
def _certificates() -> ssl.SSLContext:
    """Trust certifi's authorities and the system's, which `SSL_CERT_FILE` can replace."""
    return httpcore.default_ssl_context()


def _time_left() -> float:
    left = _deadline.get() - time.monotonic()
    if left <= 0:
        raise httpcore.TimeoutException
    return left


class _Dialer(httpcore.SyncBackend):
    def __init__(self, settings: Settings, *, to_proxy: bool) -> None:
        self._settings = settings
        self._to_proxy = to_proxy

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.NetworkStream:
        # Connecting by number leaves no second look-up that could give another answer.
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        *others, last = addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
        if not self._to_proxy:
            for address in addresses:
                check_address(address, self._settings)
        for address in others:
            try:
                return _Stream(super().connect_tcp(address, port, _time_left() / 3))
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return _Stream(super().connect_tcp(last, port, _time_left()))


class _Stream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream) -> None:
        self._stream = stream

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, _time_left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, _time_left())

    def close(self) -> None:
        self._stream.close()

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.NetworkStream:
        return _Stream(self._stream.start_tls(ssl_context, server_hostname, _time_left()))

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)
