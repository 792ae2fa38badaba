"""Images: search, export, reading a page, and a gallery that loads nothing until it is asked."""

from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Form, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from crawler.addons.images import operations as images
from crawler.addons.images.extract.reader import read_images
from crawler.addons.images.loading import DrawnSources
from crawler.addons.images.store import StoredImage
from crawler.errors import FormscoutError
from crawler.exports.tabular import ROW_FORMATS, row_format
from crawler.seeding.seed_lists import parse_seed
from crawler.service import access, failures, gate
from crawler.service.downloads import Download
from crawler.service.feature import Feature, NavLink, TheService
from crawler.service.rendering import changed_url, go_to, render
from crawler.service.rest import Body, Offset, Paged, Paging, Time, api_router, page_router

api, pages = api_router("Images"), page_router()

PAGE_SIZE = 24

Words = Annotated[str, Query(description="Words that an image's context must have.")]
Site = Annotated[str, Query(description="Only on this site.")]

_DOWNLOADS: dict[str, Any] = {
    row_format(name).media_type.partition(";")[0]: {"schema": {}} for name in ROW_FORMATS
}
_POLICY_WITH_IMAGES = gate.POLICY.replace("img-src 'self'", "img-src 'self' http: https:")


class ImageRow(BaseModel):
    id: int
    site: str
    page_url: str
    page_title: str
    index: int = Field(description="Its place among the page's `img` elements, from 0.")
    url: str
    width: int | None
    height: int | None
    context: str = Field(description="The four texts below, joined, without repeats.")
    keywords: list[str]
    alt: str
    caption: str
    link_text: str
    nearby: str
    last_seen: Time


class PageOfImages(Body):
    url: str = Field(description="The page to read.")


@api.get("/images")
def list_images(
    service: TheService, paging: Paging, q: Words = "", site: Site = ""
) -> Paged[ImageRow]:
    """Matches of keywords first or, with no words, the latest finds."""
    found = images.search_images(service.catalog, q, site, paging.limit + 1, paging.offset)
    return paging.page(list(map(_row, found)))


@api.get("/images/export", responses={200: {"content": _DOWNLOADS, "description": "The export."}})
def export_images(
    service: TheService,
    q: Words = "",
    site: Site = "",
    format: Annotated[str, Query(json_schema_extra={"enum": list(ROW_FORMATS)})] = "jsonl",
) -> StreamingResponse:
    """Every match of a search, streamed."""
    chosen = row_format(format)
    return Download("images", chosen, images.export_images(service.catalog, chosen, q, site))


@api.get("/images/{image_id}")
def get_image(service: TheService, image_id: int) -> ImageRow:
    """One image's description."""
    return _row(images.get_image(service.catalog, image_id))


@api.post("/images")
def add_images(service: TheService, wanted: PageOfImages) -> list[ImageRow]:
    """Reads one page, and stores its content images."""
    with DrawnSources(service.settings) as sources:
        page = sources.load_address(parse_seed(wanted.url))
    return list(map(_row, images.keep_images(service.catalog, page, read_images(page))))


@pages.get("/images")
def gallery_page(
    request: Request,
    service: TheService,
    q: str = "",
    site: str = "",
    show: str = "",
    offset: Offset = 0,
) -> Response:
    """`show` is `all` or an image's id. A link on another site is not the user asking."""
    if show and not access.user_asked(request, service.settings):
        return go_to(changed_url(request, show=None, offset=offset or None))
    return _gallery(request, service, q=q, site=site, show=show, offset=offset)


@pages.post("/images")
def add_images_page(
    request: Request, service: TheService, url: Annotated[str, Form()] = ""
) -> Response:
    try:
        added = add_images(service, PageOfImages(url=url))
    except FormscoutError as error:
        return _gallery(request, service, failures.status_of(error), typed=url, problem=str(error))
    if not added:
        return _gallery(request, service, typed=url, problem="That page has no content images.")
    return go_to(f"/images?{urlencode({'site': added[0].site})}")


def _gallery(request: Request, service: TheService, status: int = 200, **given: Any) -> Response:
    state: dict[str, Any] = dict.fromkeys(("q", "site", "show", "typed", "problem"), "")
    state |= {"offset": 0, "page_size": PAGE_SIZE, "formats": ROW_FORMATS} | given
    found = images.search_images(
        service.catalog, state["q"], state["site"], PAGE_SIZE + 1, state["offset"]
    )
    allowed = {each.id for each in found if access.may_load(each.image.url, service.settings)}
    shown = {each for each in allowed if state["show"] in ("all", str(each))}
    response = render(
        request, "images.html", status, found=found, allowed=allowed, shown=shown, **state
    )
    response.headers["X-DNS-Prefetch-Control"] = "off"
    if shown:
        response.headers["Content-Security-Policy"] = _POLICY_WITH_IMAGES
    return response


def _row(stored: StoredImage) -> ImageRow:
    return ImageRow(**images.stored_image_row(stored))


FEATURE = Feature(routers=(api, pages), navigation=(NavLink("Images", "/images", 65),))
