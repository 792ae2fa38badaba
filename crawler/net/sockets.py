"""Opening a socket, only to the operator's proxy or to an address that passes the address rule."""

import asyncio
import os
import socket
from typing import Any
from urllib.parse import unquote

from ada_url import URL
from aiohappyeyeballs import start_connection
from python_socks import ProxyError, ProxyType
from python_socks.async_.asyncio import Proxy

from crawler.errors import TransientError, UnreachableError
from crawler.net.guard import check_address
from crawler.net.threads import in_thread
from crawler.settings import Settings

_CONNECT_SECONDS = 10
_PORTS = {"http:": 80, "https:": 443}
_SOCKS_PORT = 1080
_SOCKS_FAILURES = range(1, 7)  # RFC 1928: the proxy works, and could not or may not reach the site


async def connect(peer: URL, settings: Settings, *, is_proxy: bool) -> socket.socket:
    try:
        addresses = await _look_up(peer.hostname.strip("[]"), port_of(peer))
        # Connecting by number leaves no second look-up that could give another answer.
        for *_, address in () if is_proxy else addresses:
            check_address(address[0], settings)
        async with asyncio.timeout(min(settings.download_timeout / 2, _CONNECT_SECONDS)):
            return await start_connection(addresses, happy_eyeballs_delay=0.25)
    except OSError as error:
        if is_proxy:
            raise _no_proxy(error) from None
        if isinstance(error, socket.gaierror):
            raise UnreachableError("dns", f"No address was found for {peer.hostname}.") from None
        message = f"The connection to {peer.host} failed: {_reason(error)}."
        refused = isinstance(error, ConnectionRefusedError)
        raise UnreachableError("connection", message, refused=refused) from None


async def connect_by_socks(site: URL, proxy: URL, settings: Settings) -> socket.socket:
    """The proxy resolves the site's name."""
    login = unquote(proxy.username) or None, unquote(proxy.password) or None
    socks = Proxy(ProxyType.SOCKS5, proxy.hostname.strip("[]"), port_of(proxy), *login, rdns=True)
    try:
        return await socks.connect(
            site.hostname.strip("[]"), port_of(site), timeout=settings.download_timeout
        )
    except ProxyError as error:
        if error.error_code in _SOCKS_FAILURES:
            message = f"The proxy did not connect to {site.host}: {error}."
            raise UnreachableError("connection", message) from None
        raise TransientError("proxy", f"The SOCKS proxy failed: {error}.") from None
    except TimeoutError:
        raise
    except OSError as error:
        raise _no_proxy(error) from None


def port_of(peer: URL) -> int:
    return int(peer.port or _PORTS.get(peer.protocol, _SOCKS_PORT))


async def _look_up(host: str, port: int) -> list[Any]:
    try:
        return socket.getaddrinfo(host, port, 0, socket.SOCK_STREAM, 0, socket.AI_NUMERICHOST)
    except socket.gaierror:  # a name, which takes a thread
        return await in_thread(socket.getaddrinfo, host, port, 0, socket.SOCK_STREAM)


def _no_proxy(error: OSError) -> TransientError:
    return TransientError("proxy", f"The proxy took no connection: {_reason(error)}.")


def _reason(error: OSError) -> str:
    if isinstance(error, socket.gaierror):
        return "its name has no address"
    return os.strerror(error.errno).lower() if error.errno and error.errno > 0 else "no answer"
