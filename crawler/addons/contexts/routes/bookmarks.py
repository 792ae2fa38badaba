"""A reader's bookmarks and trails."""

from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import Depends, Form, Request, Response
from starlette.datastructures import UploadFile
from w3lib.encoding import html_to_unicode

from crawler.addons.contexts.reader import bookmarking, trails
from crawler.addons.contexts.reader.model import Bookmark
from crawler.addons.contexts.routes import common
from crawler.attributes.topics import phrase_list
from crawler.errors import InputError, NotFoundError
from crawler.service import access
from crawler.service.feature import TheService
from crawler.service.rendering import go_to
from crawler.service.rest import Offset, one_page, page_router
from crawler.settings import MEBIBYTE

pages = page_router()

Typed = Annotated[str, Form()]

MAX_EXPORT_BYTES = 32 * MEBIBYTE  # browsers write each site's icon into the file
_PAGE_SIZE = 50


@pages.get("/read/bookmarks")
def bookmarks_page(
    request: Request,
    service: TheService,
    reader: common.TheReader,
    q: str = "",
    offset: Offset = 0,
    added: int | None = None,
    known: int = 0,
    repeats: int = 0,
    too_long: int = 0,
) -> Response:
    find = partial(bookmarking.find_bookmarks, service.catalog, reader, q)
    listed = one_page(find, _PAGE_SIZE, offset) | {"words": q}
    imported = None if added is None else bookmarking.Imported(added, known, repeats, too_long)
    unread = bookmarking.count_unread(service.catalog, reader)
    return common.show(request, reader, "bookmarks", unread=unread, imported=imported, **listed)


async def _upload(request: Request, _: common.TheReader) -> bytes:
    """FastAPI would take in a route's own file before it checked the session."""
    async with request.form(max_files=1) as form:
        if not isinstance(file := form.get("file"), UploadFile):
            raise InputError("Choose the file of bookmarks to import.")
        return await file.read()


@pages.post("/read/bookmarks/import", max_body_size=MAX_EXPORT_BYTES)
def import_bookmarks(
    service: TheService, reader: common.TheReader, file: Annotated[bytes, Depends(_upload)]
) -> Response:
    _, text = html_to_unicode(None, file)
    imported = bookmarking.import_bookmarks(service.catalog, reader, text)
    return go_to(common.address("/bookmarks", **vars(imported)))


@pages.get("/read/bookmark")
@common.fetches_url
def bookmark_page(
    request: Request,
    service: TheService,
    fetcher: common.TheFetcher,
    reader: common.TheReader,
    url: str,
    back: str = "",
) -> Response:
    if not access.user_asked(request, service.settings):
        return common.ask_first(request, reader, url)
    bookmark, stored = bookmarking.bookmark_to_edit(fetcher, reader, url)
    return common.show(request, reader, "bookmark", bookmark=bookmark, stored=stored, back=back)


@pages.post("/read/bookmark")
@common.fetches_url
def save_bookmark(
    request: Request,
    fetcher: common.TheFetcher,
    reader: common.TheReader,
    url: Typed,
    title: Typed = "",
    keywords: Typed = "",
    category: Typed = "",
    private_comment: Typed = "",
    public_comment: Typed = "",
    public: Annotated[bool, Form()] = False,
    back: Typed = "",
) -> Response:
    comments = (private_comment.strip(), public_comment.strip())
    bookmark = Bookmark(
        url, title.strip(), phrase_list(keywords), category.strip(), *comments, public
    )
    try:
        bookmarking.save_bookmark(fetcher, reader, bookmark)
    except InputError as error:
        return common.show(
            request, reader, "bookmark", error, bookmark=bookmark, stored=False, back=back
        )
    return common.go_back(back or common.address("/bookmarks"))


@pages.post("/read/bookmark/delete")
def delete_bookmark(service: TheService, reader: common.TheReader, url: Typed) -> Response:
    bookmarking.remove_bookmark(service.catalog, reader, url)
    return go_to(common.address("/bookmarks"))


@pages.get("/read/trails")
def trails_page(request: Request, service: TheService, reader: common.TheReader) -> Response:
    saved = trails.list_trails(service.catalog, reader)
    return common.show(
        request, reader, "trails", saved=saved, trail=trails.current_trail(service.catalog, reader)
    )


@pages.post("/read/trails")
def save_trail(service: TheService, reader: common.TheReader, name: Typed = "") -> Response:
    trails.save_trail(service.catalog, reader, name)
    return go_to(common.address("/trails"))


@pages.post("/read/trails/start")
def start_trail(service: TheService, reader: common.TheReader) -> Response:
    trails.start_trail(service.catalog, reader)
    return go_to(common.address("/trails"))


@pages.post("/read/trails/{trail_id}/reopen")
def reopen_trail(service: TheService, reader: common.TheReader, trail_id: int) -> Response:
    last = trails.reopen_trail(service.catalog, reader, trail_id)
    return go_to(common.page_address(reader, last.url))


@pages.post("/read/trails/{trail_id}/delete")
def delete_trail(service: TheService, reader: common.TheReader, trail_id: int) -> Response:
    with suppress(NotFoundError):
        trails.delete_trail(service.catalog, reader, trail_id)
    return go_to(common.address("/trails"))
