"""`/healthz`."""

from typing import Literal

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel

from crawler.catalog.failures import CatalogError
from crawler.service.feature import Feature, TheService
from crawler.service.rest import Failure

health = APIRouter(tags=["Monitoring"])


class Health(BaseModel):
    status: Literal["ok"]


@health.get("/healthz", responses={503: {"model": Failure}})
def check_health(service: TheService) -> Health:
    """Whether the service can read its catalog. It needs no token."""
    try:
        with service.catalog.reading():
            return Health(status="ok")
    except CatalogError:
        raise HTTPException(503, "The catalog cannot be read.") from None


FEATURE = Feature(open_routers=(health,))
