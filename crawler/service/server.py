"""Listening: on loopback for anyone, and elsewhere only behind a token."""

import os
import socket
from urllib.parse import urlsplit

import uvicorn

from crawler.catalog.store import Catalog
from crawler.errors import FormscoutError, InputError
from crawler.net.urls import resolve
from crawler.operations.crawl import read_spec
from crawler.service.access import is_loopback, public_origin
from crawler.service.app import create_app
from crawler.service.scheduler import Scheduler
from crawler.settings import Settings, variable

_SECONDS_TO_FINISH = 5


def listen(host: str, port: int, settings: Settings) -> socket.socket:
    if settings.public_url and resolve(settings.public_url) != f"{public_origin(settings)}/":
        raise InputError("--public-url is a scheme and a host, such as https://forms.example.org.")
    if not (settings.token or is_loopback(host)):
        raise InputError(
            f"Anyone who can reach {host or 'this machine'} could run crawls from it."
            f" Set {variable('token')} to a long random secret, or serve on 127.0.0.1."
        )
    public_host = urlsplit(public_origin(settings)).hostname
    if public_host and not (settings.token or is_loopback(public_host)):
        raise InputError(
            f"Anyone who can reach {public_host} could run crawls from this machine."
            f" Set {variable('token')} to a long random secret, or drop --public-url."
        )
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError):
        raise InputError(f"--host: {host!r} is not an address or a known name.") from None
    except OSError as error:
        raise FormscoutError(
            f"Cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}."
            " Choose another --host or --port."
        ) from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(catalog: Catalog, settings: Settings, host: str) -> uvicorn.Server:
    """Run it with `.run([listener])`."""
    Scheduler(catalog, settings)  # to refuse a wrong webhook now, and not in a traceback later
    read_spec("any", (), None, settings)  # likewise for a wrong proxy or list of hosts
    config = uvicorn.Config(
        create_app(catalog, settings, host),
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        lifespan="on",
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    return uvicorn.Server(config)
