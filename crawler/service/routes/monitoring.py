"""`/healthz`, and Prometheus metrics at `/metrics`."""

import logging
import time
from typing import Literal

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from pydantic import BaseModel
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crawler.catalog.crawls import ACTIVE
from crawler.catalog.failures import CatalogError
from crawler.catalog.store import Catalog
from crawler.operations.catalog import forms_by_topic
from crawler.operations.crawl_status import crawl_statuses
from crawler.operations.schedules import list_schedules
from crawler.service.feature import Feature, TheService
from crawler.service.rest import Failure

health = APIRouter(tags=["Monitoring"])
metrics = APIRouter(tags=["Monitoring"])
log = logging.getLogger(__name__)

_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
_RECENT_CRAWLS = 100


class Health(BaseModel):
    status: Literal["ok"]


@health.head("/healthz", include_in_schema=False)
@health.get("/healthz", responses={503: {"model": Failure}}, openapi_extra={"security": []})
def check_health(service: TheService) -> Health:
    """Whether the service can read its catalog. It needs no token."""
    try:
        with service.catalog.reading():
            return Health(status="ok")
    except CatalogError:
        raise HTTPException(503, "The catalog cannot be read.") from None


@metrics.get("/metrics", response_class=PlainTextResponse)
def get_metrics(service: TheService) -> Response:
    """The service, the catalog and each topic's latest crawl, in the text format of Prometheus."""
    text = generate_latest(service.metrics) + generate_latest(catalog_metrics(service.catalog))
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


class CountRequests:
    """Labels come from our routes and never from a request, which bounds their cardinality."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "formscout_http_requests", "Requests.", ("method", "route", "status"), registry=registry
        )
        self._seconds = Histogram(
            "formscout_http_request_seconds", "Time to answer.", ("route",), registry=registry
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        status, start = 500, time.monotonic()

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, note_status)
        finally:
            seconds = time.monotonic() - start
            route = getattr(scope.get("route"), "path", "other")
            method = scope["method"] if scope["method"] in _METHODS else "other"
            self._requests.labels(method, route, status).inc()
            self._seconds.labels(route).observe(seconds)
            # Without the query, which says what people search for.
            path = scope["raw_path"].decode("latin-1")
            log.debug("%s %s %d %.0f ms", method, path, status, seconds * 1000)


def catalog_metrics(catalog: Catalog) -> CollectorRegistry:
    """Read anew for each scrape, so that they cover the work of every process."""
    registry = CollectorRegistry()

    def gauge(name: str, description: str, *labels: str) -> Gauge:
        return Gauge(f"formscout_{name}", description, labels, registry=registry)

    up = gauge("catalog_up", "Whether the catalog can be read.")
    try:
        counts, schedules = forms_by_topic(catalog), list_schedules(catalog)
        crawls = crawl_statuses(catalog, limit=_RECENT_CRAWLS)
    except CatalogError:
        return registry
    up.set(1)
    gauge("schedules", "Schedules.").set(len(schedules))
    gauge("crawls_running", "Crawls under way.").set(sum(c.state in ACTIVE for c in crawls))
    forms = gauge("forms", "Live forms.", "topic")
    for topic, number in counts.items():
        forms.labels(topic).set(number)
    state = gauge("crawl_state", "1 for the state of the latest crawl.", "topic", "state")
    updated = gauge("crawl_updated_timestamp_seconds", "When it last made progress.", "topic")
    pages = gauge("crawl_pages", "Pages that it fetched.", "topic")
    kept = gauge("crawl_forms", "Forms that it kept.", "topic")
    errors = gauge("crawl_errors", "Pages that it could not fetch or read.", "topic", "kind")
    for topic, crawl in {crawl.topic: crawl for crawl in reversed(crawls)}.items():
        state.labels(topic, crawl.state).set(1)
        updated.labels(topic).set(crawl.updated_at.timestamp())
        pages.labels(topic).set(crawl.pages)
        kept.labels(topic).set(crawl.forms)
        for kind, error in crawl.errors.items():
            errors.labels(topic, kind).set(error.number)
    return registry


FEATURE = Feature(routers=(metrics,), open_routers=(health,))
