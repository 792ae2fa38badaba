"""Images: search, export, reading a page, and a gallery that loads nothing until it is asked."""

from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Form, Request, Response
from pydantic import Field

from crawler.addons.images.extract.reader import read_images
from crawler.addons.images.loading import MeasuringLoader
from crawler.addons.images.store import IMAGES, ImageRow, keep_images
from crawler.catalog.conditions import site_named
from crawler.errors import FormscoutError
from crawler.seeding.seed_lists import parse_seed
from crawler.service import access, gate
from crawler.service.feature import Feature, NavLink, TheService, service_of
from crawler.service.listing import ListingRoutes
from crawler.service.rendering import changed_url, go_to
from crawler.service.rest import Body, api_router, page_router
from crawler.service.waiting import waits_on

api, pages = api_router("Images"), page_router()

_POLICY_WITH_IMAGES = gate.POLICY.replace("img-src 'self'", "img-src 'self' http: https:")


class PageOfImages(Body):
    url: str = Field(description="The page to read.")


class Gallery(ListingRoutes):
    """The parameter `show`, which is `all` or an image's ID, lets the browser load images."""

    def render_page(
        self, request: Request, error: FormscoutError | None, context: dict[str, Any]
    ) -> Response:
        settings, show = service_of(request).settings, request.query_params.get("show", "")
        if show and not access.user_asked(request, settings):  # as by a link on another site
            return go_to(changed_url(request, show=None, offset=context["offset"] or None))
        allowed = {row["id"] for row in context["found"] if access.may_load(row["url"], settings)}
        shown = {each for each in allowed if show in ("all", str(each))}
        loading = {"show": show, "allowed": allowed, "shown": shown}
        response = super().render_page(request, error, context | loading)
        response.headers["X-DNS-Prefetch-Control"] = "off"
        if shown:
            response.headers["Content-Security-Policy"] = _POLICY_WITH_IMAGES
        return response


gallery = Gallery(
    IMAGES,
    ImageRow,
    page_size=24,
    words_help="Words that an image's context must have.",
    search_help="Matches of keywords first or, with no words, the latest finds.",
    row_help="One image's description.",
)
gallery.add_to(api, pages)


@api.post("/images")
@waits_on(lambda wanted, **_: site_named(wanted.url) or "")
def add_images(service: TheService, wanted: PageOfImages) -> list[ImageRow]:
    """Reads one page, and stores its content images."""
    return _add_images(service, wanted.url)


@pages.post("/images")
@waits_on(lambda url, **_: site_named(url) or "")
def add_images_page(
    request: Request, service: TheService, url: Annotated[str, Form()] = ""
) -> Response:
    context = gallery.page_context(request) | {"typed": url}
    try:
        if added := _add_images(service, url):
            return go_to(f"/images?{urlencode({'site': added[0].site})}")
    except FormscoutError as error:
        return gallery.render_page(request, error, context)
    context["problem"] = "That page has no content images."
    return gallery.render_page(request, None, context)


def _add_images(service: TheService, url: str) -> list[ImageRow]:
    with MeasuringLoader(service.settings) as loader:
        page = loader.load_address(parse_seed(url))
    return [ImageRow(**row) for row in keep_images(service.catalog, page, read_images(page))]


FEATURE = Feature(routers=(api, pages), navigation=(NavLink("Images", "/images", 65),))
