"""The catalog's changes: as rows, as a page and as an Atom feed."""

from fastapi import Request, Response

from crawler.exports.atom import MEDIA_TYPE, atom_feed
from crawler.exports.rows import ChangeRow, change_row
from crawler.operations.catalog import list_changes
from crawler.service.access import public_origin
from crawler.service.feature import Feature, NavLink, TheService
from crawler.service.rendering import changed_url, render
from crawler.service.rest import Offset, Paged, Paging, api_router, page_router

api, pages = api_router("Forms"), page_router()

PAGE_SIZE = 50
FEED_SIZE = 200


@api.get("/changes")
def list_all_changes(service: TheService, paging: Paging, topic: str = "") -> Paged[ChangeRow]:
    """Forms that are new, changed, gone or back. Newest first."""
    changes = list_changes(service.catalog, topic or None, paging.limit + 1, paging.offset)
    return paging.page(list(map(change_row, changes)))


@pages.get("/changes")
def changes_page(
    request: Request, service: TheService, topic: str = "", offset: Offset = 0
) -> Response:
    changes = list_changes(service.catalog, topic or None, PAGE_SIZE + 1, offset)
    return render(
        request, "changes.html", changes=changes, topic=topic, offset=offset, page_size=PAGE_SIZE
    )


@pages.get("/changes.atom")
def changes_feed(request: Request, service: TheService, topic: str = "") -> Response:
    origin = public_origin(service.settings) or str(request.base_url).rstrip("/")
    changes = list_changes(service.catalog, topic or None, FEED_SIZE)
    feed = atom_feed(changes, origin + changed_url(request), f"{origin}/forms/", topic or None)
    return Response(feed, media_type=MEDIA_TYPE)


FEATURE = Feature(routers=(api, pages), navigation=(NavLink("Changes", "/changes", 40),))
