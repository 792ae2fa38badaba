"""`/healthz` and `/metrics`."""

from typing import Literal

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import BaseModel

from crawler.catalog.failures import CatalogError
from crawler.service.feature import Feature, TheService
from crawler.service.metrics import catalog_metrics
from crawler.service.rest import Failure

health = APIRouter(tags=["Monitoring"])
metrics = APIRouter(tags=["Monitoring"])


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


FEATURE = Feature(routers=(metrics,), open_routers=(health,))
