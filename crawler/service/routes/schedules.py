"""Schedules, and the loop that starts their crawls."""

from functools import cache
from zoneinfo import available_timezones

from fastapi import Request, Response
from pydantic import Field

from crawler.errors import FormscoutError
from crawler.operations import schedules
from crawler.operations.children import stopping_children
from crawler.operations.schedules import ScheduleRow, schedule_row
from crawler.service.crawl_specs import CrawlSpecBody, spec_fields, spec_from
from crawler.service.feature import Feature, NavLink, TheService
from crawler.service.rendering import go_to, render
from crawler.service.rest import Paged, Paging, Typed, api_router, page_router, read_typed
from crawler.service.scheduler import Scheduler

api, pages = api_router("Schedules"), page_router()


class ScheduleBody(CrawlSpecBody):
    cron: str = Field(max_length=200, examples=["0 3 * * mon"])
    timezone: str = Field("UTC", max_length=100, examples=["Europe/Berlin"])


@api.get("/schedules")
def list_schedules(service: TheService, paging: Paging) -> Paged[ScheduleRow]:
    return paging.cut(list(map(schedule_row, schedules.list_schedules(service.catalog))))


@api.post("/schedules", status_code=201)
def add_schedule(service: TheService, body: ScheduleBody) -> ScheduleRow:
    """Adding the same schedule again returns the first."""
    added = schedules.add_schedule(
        service.catalog,
        spec_from(service, body),
        body.cron,
        body.timezone,
        queued=service.catalog.engine.name == "postgresql",
        base=service.settings,
    )
    return ScheduleRow.model_validate(schedule_row(added))


@api.get("/schedules/{schedule_id}")
def show_schedule(service: TheService, schedule_id: int) -> ScheduleRow:
    found = schedules.get_schedule(service.catalog, schedule_id)
    return ScheduleRow.model_validate(schedule_row(found))


@api.delete("/schedules/{schedule_id}", status_code=204, response_class=Response)
def remove_schedule(service: TheService, schedule_id: int) -> None:
    """A crawl that it has started goes on."""
    schedules.remove_schedule(service.catalog, schedule_id)


@pages.get("/schedules")
def schedules_page(request: Request, service: TheService) -> Response:
    return _schedules_page(request, service, request.query_params)


@pages.post("/schedules")
def add_from_page(request: Request, service: TheService, typed: Typed) -> Response:
    try:
        add_schedule(service, read_typed(ScheduleBody, typed))
    except FormscoutError as error:
        return _schedules_page(request, service, typed, error)
    return go_to("/schedules")


@pages.post("/schedules/{schedule_id}/remove")
def remove_from_page(service: TheService, schedule_id: int) -> Response:
    remove_schedule(service, schedule_id)
    return go_to("/schedules")


def _schedules_page(
    request: Request, service: TheService, typed: Typed, error: FormscoutError | None = None
) -> Response:
    listed = [(each, schedule_row(each)) for each in schedules.list_schedules(service.catalog)]
    fields = spec_fields(service, typed)
    return render(request, "schedules.html", error, schedules=listed, zones=_zones(), **fields)


@cache
def _zones() -> list[str]:
    return sorted(available_timezones())


FEATURE = Feature(
    routers=(api, pages),
    navigation=(NavLink("Schedules", "/schedules", 30),),
    background=(  # they end in reverse order, so that no child starts after the others have stopped
        lambda service: stopping_children(service.settings.db),
        lambda service: Scheduler(service.catalog, service.settings),
    ),
)
