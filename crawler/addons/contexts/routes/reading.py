"""The reader: a page with links in its context, where they lead, and a search."""

from functools import partial
from typing import Annotated

from fastapi import Form, Query, Request, Response
from markupsafe import Markup

from crawler.addons.contexts.analysis.display import LinkTargets
from crawler.addons.contexts.reader import interests, reading, trails
from crawler.addons.contexts.reader.fetcher import web_address
from crawler.addons.contexts.reader.liking import give_opinion
from crawler.addons.contexts.reader.model import OpinionKind
from crawler.addons.contexts.reader.reading import Placement
from crawler.addons.contexts.routes import common
from crawler.errors import FetchError, InputError
from crawler.net.urls import site_of
from crawler.service import access
from crawler.service.feature import TheService
from crawler.service.gate import POLICY
from crawler.service.rendering import go_to, own_origin
from crawler.service.rest import page_router

pages = page_router()

_NO_SCRIPTS = POLICY.replace("script-src 'self'", "script-src 'none'")
_WITH_IMAGES = _NO_SCRIPTS.replace("img-src 'self'", "img-src 'self' http: https:")
_RECOMMENDATIONS = 20


@pages.get("/read")
def reader_home(request: Request, service: TheService, reader: common.TheReader) -> Response:
    return common.show(
        request,
        reader,
        "home",
        recommendations=interests.recommend(service.catalog, reader, _RECOMMENDATIONS),
        interests=interests.list_interests(service.catalog, reader, interests.ACTIVE_INTERESTS),
        trail=trails.current_trail(service.catalog, reader),
        origin=own_origin(request),
    )


@pages.get("/read/page")
@common.fetches_url
def read_page(
    request: Request,
    service: TheService,
    fetcher: common.TheFetcher,
    reader: common.TheReader,
    url: str = "",
    images: bool = False,
) -> Response:
    ours = site_of(f"{own_origin(request)}/")

    def allows_image(source: str) -> bool:
        return images and site_of(source) != ours and access.may_load(source, service.settings)

    def addresses(page_url: str, placement: Placement) -> LinkTargets:
        context, interest = (each and each.id for each in (placement.context, placement.interest))
        phrases = partial(
            common.address_for, reader, "/phrase", context=context, interest=interest, page=page_url
        )
        return LinkTargets(
            of_page=partial(common.page_address, reader),
            of_phrase=lambda phrase: phrases(text=phrase),
            allows_image=allows_image,
        )

    try:
        if not access.user_asked(request, service.settings):
            return common.ask_first(request, reader, url)
        page = reading.open_page(fetcher, reader, url, addresses)
    except (FetchError, InputError) as error:
        return common.show(request, reader, "unread", error, url=url)
    response = common.show(
        request, reader, "page", page=page, images=images, body=Markup(page.display.html)
    )
    response.headers["Content-Security-Policy"] = _WITH_IMAGES if images else _NO_SCRIPTS
    response.headers["X-DNS-Prefetch-Control"] = "off"
    return response


@pages.post("/read/page")
def confirm_page(reader: common.TheReader, url: Annotated[str, Form()] = "") -> Response:
    return go_to(common.address_for(reader, "/page", url=web_address(url)))


@pages.get("/read/phrase")
def read_phrase(
    request: Request,
    service: TheService,
    reader: common.TheReader,
    text: Annotated[str, Query(min_length=1, max_length=1000)],
    context: int | None = None,
    interest: int | None = None,
    page: str = "",
) -> Response:
    placement = reading.find_placement(service.catalog, reader, context, interest)
    found = reading.follow_phrase(service.catalog, reader, text, placement)
    return common.show(
        request, reader, "phrase", phrase=text, placement=placement, found=found, source=page
    )


@pages.get("/read/search")
def reader_search(
    request: Request, service: TheService, reader: common.TheReader, q: str = ""
) -> Response:
    if not q.strip():
        return go_to(common.address_for(reader, ""))
    found, relevance = reading.search(service.catalog, reader, q)
    return common.show(request, reader, "search", words=q, found=found, relevance=relevance)


@pages.post("/read/opinion")
@common.fetches_url
def reader_opinion(
    fetcher: common.TheFetcher,
    reader: common.TheReader,
    url: Annotated[str, Form()],
    kind: Annotated[OpinionKind, Form()],
    value: Annotated[int | None, Form()] = None,
    back: Annotated[str, Form()] = "",
) -> Response:
    give_opinion(fetcher, reader, url, kind, value)
    return common.go_back(back)
