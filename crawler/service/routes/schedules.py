"""Schedules, and the loop that starts their crawls."""

from contextlib import suppress
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from fastapi import Request, Response
from pydantic import Field

from crawler.catalog.schedules import Schedule
from crawler.errors import FormscoutError, NotFoundError
from crawler.operations import schedules
from crawler.operations.children import stopping_children
from crawler.operations.crawl_status import crawl_status
from crawler.operations.schedules import ScheduleRow, schedule_row
from crawler.service.crawl_specs import CrawlSpecBody, spec_fields, spec_from, typed_for
from crawler.service.feature import Feature, NavLink, TheService
from crawler.service.rendering import go_to, render
from crawler.service.rest import Body, Paged, Paging, Typed, api_router, page_router, read_typed
from crawler.service.scheduler import Scheduler

api, pages = api_router("Schedules"), page_router()


class ScheduleBody(CrawlSpecBody):
    cron: str = Field(max_length=200, examples=["0 3 * * mon"])
    timezone: str = Field("UTC", max_length=100, examples=["Europe/Berlin"])


class PauseBody(Body):
    paused: bool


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


@api.put("/schedules/{schedule_id}")
def edit_schedule(service: TheService, schedule_id: int, body: ScheduleBody) -> ScheduleRow:
    """Settings that only the command line can give are kept."""
    catalog, own = service.catalog, service.settings
    spec = spec_from(
        service, body, schedules.spec_of(schedules.get_schedule(catalog, schedule_id), own)
    )
    edited = schedules.edit_schedule(catalog, schedule_id, spec, body.cron, body.timezone, own)
    return ScheduleRow.model_validate(schedule_row(edited))


@api.put("/schedules/{schedule_id}/pause")
def pause_schedule(service: TheService, schedule_id: int, body: PauseBody) -> ScheduleRow:
    """Pause it, or let it go on from its next turn. A crawl that it has started goes on."""
    changed = schedules.set_paused(service.catalog, schedule_id, body.paused)
    return ScheduleRow.model_validate(schedule_row(changed))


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


@pages.get("/schedules/{schedule_id}/edit")
def schedule_editor(request: Request, service: TheService, schedule_id: int) -> Response:
    schedule = schedules.get_schedule(service.catalog, schedule_id)
    spec = schedules.spec_of(schedule, service.settings)
    typed = typed_for(service, schedule.topic, spec.seeds, spec.settings)
    typed |= {"cron": schedule.cron, "timezone": schedule.timezone}
    return _editor(request, service, schedule, typed)


@pages.post("/schedules/{schedule_id}/edit")
def edit_schedule_from_page(
    request: Request, service: TheService, schedule_id: int, typed: Typed
) -> Response:
    schedule = schedules.get_schedule(service.catalog, schedule_id)
    try:
        edit_schedule(service, schedule_id, read_typed(ScheduleBody, typed))
    except FormscoutError as error:
        return _editor(request, service, schedule, typed, error)
    return go_to("/schedules")


@pages.post("/schedules/{schedule_id}/pause")
def pause_from_page(service: TheService, schedule_id: int, typed: Typed) -> Response:
    pause_schedule(service, schedule_id, read_typed(PauseBody, typed))
    return go_to("/schedules")


@pages.post("/schedules/{schedule_id}/remove")
def remove_from_page(service: TheService, schedule_id: int) -> Response:
    with suppress(NotFoundError):
        remove_schedule(service, schedule_id)
    return go_to("/schedules")


def _schedules_page(
    request: Request, service: TheService, typed: Typed, error: FormscoutError | None = None
) -> Response:
    listed = [_card(service, each) for each in schedules.list_schedules(service.catalog)]
    fields = spec_fields(service, typed)
    return render(request, "schedules.html", error, cards=listed, zones=_zones(), **fields)


def _card(service: TheService, schedule: Schedule) -> dict[str, Any]:
    last = schedule.last_crawl_id
    return {
        "schedule": schedule,
        "row": schedule_row(schedule),
        "next_run": schedule.next_run.astimezone(ZoneInfo(schedule.timezone)),
        "crawl": crawl_status(service.catalog, last) if last else None,
    }


def _editor(
    request: Request,
    service: TheService,
    schedule: Schedule,
    typed: Typed,
    error: FormscoutError | None = None,
) -> Response:
    fields = spec_fields(service, typed)
    if schedule.topic not in (*fields["topics"], "any"):  # it came from a file
        fields["topics"].insert(0, schedule.topic)
    return render(request, "schedule_edit.html", error, schedule=schedule, zones=_zones(), **fields)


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
