"""The application, put together from the features in `routes` and in the add-ons, and served.

It listens on loopback for anyone, and elsewhere only behind a token.
"""

import json
import os
import pkgutil
import re
import socket
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from importlib import import_module
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from crawler.addon_loader import addons_with, load_parts
from crawler.catalog.store import Catalog
from crawler.errors import FormscoutError, InputError
from crawler.net.urls import resolve
from crawler.operations.crawl import read_spec
from crawler.operations.limits import limit_work_under_way
from crawler.service import routes
from crawler.service.access import is_loopback, public_origin
from crawler.service.feature import Feature, Service
from crawler.service.gate import Gate, with_headers
from crawler.service.rendering import explain_failures
from crawler.service.routes.monitoring import CountRequests
from crawler.service.scheduler import Scheduler
from crawler.settings import MEBIBYTE, Settings, variable

MAX_BODY_BYTES = MEBIBYTE

# Generated clients name their classes after the schemas, so those keep their published names.
_SCHEMA_NAMES = {
    "CrawlStatus": "CrawlRow",
    "ErrorCount": "Trouble",
    "FiledLink": "ContextLinkRow",
    "FiledPage": "FiledPageRow",
    "Paged": "Page",
    "SourceRow": "crawler__service__routes__query__SourceRow",
    "TopicSourceRow": "crawler__service__routes__topics__SourceRow",
    "Trail": "TrailRow",
}
_REFERENCE = re.compile(r"#/components/schemas/\w+")
_SECONDS_TO_FINISH = 5


class _Application(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        """FastAPI sends its 413 and 500 replies from outside any middleware that is added."""
        return with_headers(super().build_middleware_stack())

    def openapi(self) -> dict[str, Any]:
        text = _REFERENCE.sub(lambda found: _published(found[0]), json.dumps(super().openapi()))
        document: dict[str, Any] = json.loads(text)
        components = document["components"]
        components["schemas"] = {
            _published(name): schema | {"title": _published(schema["title"])}
            for name, schema in components["schemas"].items()
        }
        # The gate stands outside the routes, so FastAPI cannot see that they need the token.
        if self.state.service.settings.token:
            components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
            document["security"] = [{"token": []}]
        return document


def create_app(catalog: Catalog, settings: Settings, bound_to: str) -> FastAPI:
    service = Service(catalog, settings, _features())

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        limit_work_under_way(catalog, settings)
        with ExitStack() as running:
            for feature in service.features:
                for job in feature.background:
                    running.enter_context(job(service))
            yield

    app = _Application(
        title="Formscout",
        summary="A catalog of the web's search forms, and the crawls that fill it.",
        version=version("formscout"),
        docs_url=None,  # both viewers load their scripts from other sites
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        max_body_size=MAX_BODY_BYTES,
        lifespan=lifespan,
    )
    app.state.service = service
    # Open routes come first, so that a request let in for one can reach no other.
    for feature in service.features:
        for router in feature.open_routers:
            app.include_router(router)
    for feature in service.features:
        for router in feature.routers:
            app.include_router(router)
    packages = ("crawler.service", *addons_with("static").values())
    app.mount("/static", StaticFiles(packages=[(package, "static") for package in packages]))
    explain_failures(app)
    app.add_middleware(Gate, service=service, bound_to=bound_to)
    app.add_middleware(CountRequests, registry=service.metrics)
    return app


def _published(name: str) -> str:
    return re.sub("[A-Za-z]+", lambda word: _SCHEMA_NAMES.get(word[0], word[0]), name)


def _features() -> tuple[Feature, ...]:
    names = (module.name for module in pkgutil.iter_modules(routes.__path__))
    core = (import_module(f"{routes.__name__}.{name}") for name in names)
    return tuple(module.FEATURE for module in (*core, *load_parts("routes")))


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
