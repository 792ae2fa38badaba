"""Crawls: starting, watching, stopping and resuming them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from math import ceil

from fastapi import Request, Response
from pydantic import Field

from crawler.catalog.crawls import ACTIVE
from crawler.errors import FormscoutError
from crawler.operations.crawl import launch, stop_crawl
from crawler.operations.crawl_status import (
    CrawlStatus,
    SiteStatus,
    crawl_status,
    crawl_statuses,
    forms_by_fetch,
    site_statuses,
)
from crawler.service.crawl_specs import CrawlSpecBody, resume_for_caller, spec_fields, spec_from
from crawler.service.feature import Feature, NavLink, TheService, service_of
from crawler.service.rendering import go_to, render
from crawler.service.rest import (
    Offset,
    Paged,
    Paging,
    Typed,
    api_router,
    one_page,
    page_router,
    read_typed,
)

api, pages = api_router("Crawls"), page_router()

PAGE_SIZE = 20
TOP_SITES = 25
_MOST_TICKS = 5
_COLUMNS = 500  # steps finer than this cannot be seen


class CrawlBody(CrawlSpecBody):
    fresh: bool = Field(False, description="Abandon an unfinished crawl of the topic.")


@api.get("/crawls")
def list_crawls(service: TheService, paging: Paging) -> Paged[CrawlStatus]:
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
def list_crawl_sites(service: TheService, crawl_id: int, paging: Paging) -> Paged[SiteStatus]:
    """The sites that gave most forms, then the best ranked, each with the reasons for its score."""
    reach = paging.offset + paging.limit + 1
    return paging.cut(site_statuses(service.catalog, crawl_id, limit=reach))


@api.get("/crawls/{crawl_id}/harvest")
def list_crawl_harvest(service: TheService, crawl_id: int, paging: Paging) -> Paged[int]:
    """For each form that the crawl kept, how many pages it had fetched by then."""
    crawl_status(service.catalog, crawl_id)
    return paging.cut(forms_by_fetch(service.catalog, crawl_id))


@pages.get("/crawls")
def crawls_page(request: Request, offset: Offset = 0) -> Response:
    return _crawls_page(request, request.query_params, offset)


@pages.post("/crawls")
def start_from_page(request: Request, service: TheService, typed: Typed) -> Response:
    try:
        return go_to(f"/crawls/{start_crawl(service, read_typed(CrawlBody, typed)).id}")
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
    return go_to(f"/crawls/{resume(service, crawl_id).id}")


def _crawls_page(
    request: Request, typed: Typed, offset: int = 0, error: FormscoutError | None = None
) -> Response:
    service = service_of(request)
    listed = one_page(partial(crawl_statuses, service.catalog), PAGE_SIZE, offset)
    live = any(crawl.state in ACTIVE for crawl in listed["found"])
    return render(request, "crawls.html", error, live=live, **listed, **spec_fields(service, typed))


@dataclass(frozen=True)
class Plot:
    """A crawl's forms against its fetches. Positions are per cent, from the top left."""

    line: str  # an SVG path
    x_ticks: dict[int, float]
    y_ticks: dict[int, float]


def step_plot(found_at: Sequence[int], pages: int) -> Plot:
    """`found_at` has, for each form, the pages that had been fetched by then, ascending."""
    pages = max([pages, *found_at[-1:]])
    xs, ys = _ticks(pages), _ticks(len(found_at))
    heights = {round(page / xs[-1] * _COLUMNS): n for n, page in enumerate(found_at, 1)}
    steps = (f"H{100 * x / _COLUMNS:g}V{100 - 100 * n / ys[-1]:.2f}" for x, n in heights.items())
    end = round(pages / xs[-1] * _COLUMNS)
    return Plot(
        line=f"M0 100{''.join(steps)}H{100 * end / _COLUMNS:g}",
        x_ticks={x: round(100 * x / xs[-1], 2) for x in xs},
        y_ticks={y: round(100 - 100 * y / ys[-1], 2) for y in ys},
    )


def _ticks(top: int) -> range:
    """Round numbers from 0 to `top` or just past it."""
    steps = (factor * 10**power for power in count() for factor in (1, 2, 5))
    step = next(step for step in steps if step * _MOST_TICKS >= top)
    return range(0, max(ceil(top / step), 1) * step + 1, step)


FEATURE = Feature(
    routers=(api, pages),
    navigation=(NavLink("Crawls", "/crawls", 20),),
    stylesheets=("crawls.css",),
)
