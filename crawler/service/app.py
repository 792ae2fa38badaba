"""The application, put together from the features in `routes` and in the add-ons."""

import json
import pkgutil
import re
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from importlib import import_module
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from crawler.addon_loader import addons_with, load_parts
from crawler.catalog.store import Catalog
from crawler.service import routes
from crawler.service.failures import explain_failures
from crawler.service.feature import Feature, Service
from crawler.service.gate import Gate, with_headers
from crawler.service.routes.monitoring import CountRequests
from crawler.settings import MEBIBYTE, Settings

MAX_BODY_BYTES = MEBIBYTE

# Generated clients name their classes after the schemas, so those keep their published names.
_SCHEMA_NAMES = {
    "CrawlStatus": "CrawlRow",
    "ErrorCount": "Trouble",
    "FiledLink": "ContextLinkRow",
    "FiledPage": "FiledPageRow",
    "Paged": "Page",
    "Trail": "TrailRow",
}
_REFERENCE = re.compile(r"#/components/schemas/\w+")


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
