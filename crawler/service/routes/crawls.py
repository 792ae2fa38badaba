"""Crawls: starting, watching, stopping and resuming them."""

from functools import partial

from fastapi import Request, Response
from pydantic import Field

from crawler.catalog.crawls import ACTIVE, UNFINISHED
from crawler.errors import FormscoutError, InputError
from crawler.operations.crawl import launch, stop_crawl
from crawler.operations.crawl_status import (
    CrawlStatus,
    SiteStatus,
    crawl_status,
    crawl_statuses,
    forms_by_fetch,
    site_statuses,
)
from crawler.service import rest
from crawler.service.crawl_specs import (
    CrawlSpecBody,
    resume_for_caller,
    spec_fields,
    spec_from,
    typed_again,
)
from crawler.service.feature import Feature, NavLink, TheService, service_of
from crawler.service.plot import step_plot
from crawler.service.rendering import go_to, render
from crawler.spiders.lifecycle import AlreadyRunningError

api, pages = rest.api_router("Crawls"), rest.page_router()

PAGE_SIZE = 20
TOP_SITES = 25


class CrawlBody(CrawlSpecBody):
    fresh: bool = Field(False, description="Abandon an unfinished crawl of the topic.")


@api.get("/crawls")
def list_crawls(service: TheService, paging: rest.Paging) -> rest.Paged[CrawlStatus]:
    """Newest first."""
    return paging.read(partial(crawl_statuses, service.catalog))


@api.post("/crawls", status_code=201)
def start_crawl(service: TheService, body: CrawlBody) -> CrawlStatus:
    """Start a crawl, or continue the unfinished one that has this topic and these seeds."""
    return show_crawl(service, launch(service.catalog, spec_from(service, body), fresh=body.fresh))


@api.get("/crawls/{crawl_id}")
def show_crawl(service: TheService, crawl_id: int) -> CrawlStatus:
    return crawl_status(service.catalog, crawl_id)


@api.post("/crawls/{crawl_id}/stop", name="stop_crawl")
def stop(service: TheService, crawl_id: int) -> CrawlStatus:
    """It stops within seconds, and can be resumed."""
    stop_crawl(service.catalog, crawl_id)
    return show_crawl(service, crawl_id)


@api.post("/crawls/{crawl_id}/resume", name="resume_crawl")
def resume(service: TheService, crawl_id: int) -> CrawlStatus:
    resume_for_caller(service, crawl_id)
    return show_crawl(service, crawl_id)


@api.get("/crawls/{crawl_id}/sites")
def list_crawl_sites(
    service: TheService, crawl_id: int, paging: rest.Paging
) -> rest.Paged[SiteStatus]:
    """The sites that gave most forms, then the best ranked, each with the reasons for its score."""
    reach = paging.offset + paging.limit + 1
    return paging.cut(site_statuses(service.catalog, crawl_id, limit=reach))


@api.get("/crawls/{crawl_id}/harvest")
def list_crawl_harvest(service: TheService, crawl_id: int, paging: rest.Paging) -> rest.Paged[int]:
    """For each form that the crawl kept, how many pages it had fetched by then."""
    crawl_status(service.catalog, crawl_id)
    return paging.cut(forms_by_fetch(service.catalog, crawl_id))


@pages.get("/crawls")
def crawls_page(
    request: Request, service: TheService, offset: rest.Offset = 0, again: int | None = None
) -> Response:
    typed = request.query_params if again is None else typed_again(service, again)
    return _crawls_page(request, typed, offset)


@pages.post("/crawls")
def start_from_page(request: Request, service: TheService, typed: rest.Typed) -> Response:
    """Unlike the API, it leaves a stopped crawl of these seeds to its own Resume button."""
    try:
        body = rest.read_typed(CrawlBody, typed)
        spec = spec_from(service, body)
        return go_to(f"/crawls/{launch(service.catalog, spec, fresh=body.fresh, continues=False)}")
    except AlreadyRunningError as error:
        return go_to(f"/crawls/{error.crawl_id}?already=1")
    except FormscoutError as error:
        return _crawls_page(request, typed, error=error)


@pages.get("/crawls/{crawl_id}")
def crawl_page(request: Request, service: TheService, crawl_id: int) -> Response:
    crawl = crawl_status(service.catalog, crawl_id)
    return render(
        request,
        "crawl.html",
        crawl=crawl,
        live=crawl.state in ACTIVE,
        plot=step_plot(forms_by_fetch(service.catalog, crawl_id), crawl.pages),
        sites=site_statuses(service.catalog, crawl_id, limit=TOP_SITES),
    )


@pages.post("/crawls/{crawl_id}/stop")
def stop_from_page(service: TheService, crawl_id: int) -> Response:
    return go_to(f"/crawls/{stop(service, crawl_id).id}")


@pages.post("/crawls/{crawl_id}/resume")
def resume_from_page(service: TheService, crawl_id: int) -> Response:
    try:
        resume_for_caller(service, crawl_id)
    except AlreadyRunningError as error:
        if error.crawl_id != crawl_id:
            return go_to(f"/crawls/{error.crawl_id}?already=1")
    except InputError:
        if crawl_status(service.catalog, crawl_id).state in UNFINISHED:
            raise
    return go_to(f"/crawls/{crawl_id}")


def _crawls_page(
    request: Request, typed: rest.Typed, offset: int = 0, error: FormscoutError | None = None
) -> Response:
    service = service_of(request)
    listed = rest.one_page(partial(crawl_statuses, service.catalog), PAGE_SIZE, offset)
    live = any(crawl.state in ACTIVE for crawl in listed["found"])
    has_stopped = any(crawl.state == "stopped" for crawl in listed["found"])
    fields = spec_fields(service, typed) | {"has_stopped": has_stopped}
    return render(request, "crawls.html", error, live=live, **listed, **fields)


FEATURE = Feature(
    routers=(api, pages),
    navigation=(NavLink("Crawls", "/crawls", 20),),
    stylesheets=("crawls.css",),
)
