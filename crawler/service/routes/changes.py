"""The catalog's changes: as rows, as a page and as an Atom feed."""

from functools import partial

from fastapi import Request, Response

from crawler.exports.atom import MEDIA_TYPE, atom_feed
from crawler.exports.rows import ChangeRow, change_row
from crawler.operations.catalog import list_changes
from crawler.service.feature import Feature, NavLink, TheService
from crawler.service.rendering import changed_url, own_origin, render
from crawler.service.rest import Offset, Paged, Paging, api_router, one_page, page_router

api, pages = api_router("Forms"), page_router()

PAGE_SIZE = 50
FEED_SIZE = 200


@api.get("/changes")
def list_all_changes(service: TheService, paging: Paging, topic: str = "") -> Paged[ChangeRow]:
    """Forms that are new, changed, gone or back. Newest first."""
    find = partial(list_changes, service.catalog, topic or None)
    return paging.read(lambda *window: list(map(change_row, find(*window))))


@pages.get("/changes")
def changes_page(
    request: Request, service: TheService, topic: str = "", offset: Offset = 0
) -> Response:
    listed = one_page(partial(list_changes, service.catalog, topic or None), PAGE_SIZE, offset)
    return render(request, "changes.html", topic=topic, **listed)


@pages.get("/changes.atom")
def changes_feed(request: Request, service: TheService, topic: str = "") -> Response:
    origin = own_origin(request)
    changes = list_changes(service.catalog, topic or None, FEED_SIZE)
    feed = atom_feed(changes, origin + changed_url(request), f"{origin}/forms/", topic or None)
    return Response(feed, media_type=MEDIA_TYPE)


FEATURE = Feature(routers=(api, pages), navigation=(NavLink("Changes", "/changes", 40),))
