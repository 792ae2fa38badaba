"""What the reader's routes share: the session, rendering their pages, and the fetcher.

The session's cookie goes to the reader's pages alone, and opens nothing else.
"""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from threading import BoundedSemaphore
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, HTTPException, Request, Response

from crawler.addons.contexts.analysis.display import RATINGS, anchor_of
from crawler.addons.contexts.reader.accounts import SESSION, reader_in_session
from crawler.addons.contexts.reader.bookmarking import read_next_import
from crawler.addons.contexts.reader.fetcher import ReaderFetcher, web_address
from crawler.addons.contexts.reader.model import Reader
from crawler.catalog.conditions import site_named
from crawler.catalog.store import Catalog
from crawler.errors import FormscoutError
from crawler.service import access
from crawler.service.feature import Service, TheService, service_of
from crawler.service.rendering import go_to, render
from crawler.service.scheduler import RepeatedJobs
from crawler.service.waiting import waits_on

HOME = "/read"
COOKIE = "formscout_reader"
SIGN_INS_AT_ONCE = 8
PRIVATE = "private"

_turns = BoundedSemaphore(SIGN_INS_AT_ONCE)
_READER_PATH = re.compile(r"/read([/?][!-\[\]-~]*)?")
_IDLE_SECONDS = 2.0
_fetchers: dict[Catalog, ReaderFetcher] = {}

fetches_url = waits_on(lambda url, **_: site_named(url) or "")


def address(path: str, **parameters: object) -> str:
    """Of one of the reader's pages. A parameter that is None is left out."""
    given = {name: value for name, value in parameters.items() if value is not None}
    return f"{HOME}{path}?{urlencode(given)}".removesuffix("?")


def address_for(reader: Reader | None, path: str, **parameters: object) -> str:
    """From a private page it leads on in private, even after another tab has ended the mode."""
    return address(path, **parameters, mode=PRIVATE if reader and reader.private else None)


def page_address(reader: Reader | None, url: str) -> str:
    """Where another site's page is read, at the place that its URL names."""
    url, _, fragment = url.partition("#")
    return address_for(reader, "/page", url=url) + anchor_of(fragment)


def in_private(path: str) -> str:
    if f"mode={PRIVATE}" in path.partition("?")[2].split("&"):
        return path
    return f"{path}{'&' if '?' in path else '?'}mode={PRIVATE}"


def go_back(path: str) -> Response:
    """To the page that a form names, if it is one of the reader's."""
    return go_to(path if _READER_PATH.fullmatch(path) else HOME)


def here(request: Request) -> str:
    """The page to come back to. One that answers a form cannot be asked for again."""
    if request.method != "GET":
        return HOME
    path: bytes = request.scope["raw_path"] + b"?" + request.scope["query_string"]
    return path.decode("latin-1").removesuffix("?")


def with_session(request: Request, response: Response, token: str) -> Response:
    terms = access.cookie_terms(request, service_of(request).settings, SESSION)
    response.set_cookie(COOKIE, token, path=HOME, **terms)
    return response


def _signed_in(request: Request, service: TheService) -> Reader:
    if reader := reader_in_session(service.catalog, request.cookies.get(COOKIE, "")):
        is_private = reader.private or request.query_params.get("mode") == PRIVATE
        return replace(reader, private=is_private)
    sign_in = address("/sign-in", next=here(request))
    raise HTTPException(303, "Sign in as a reader.", {"Location": sign_in})


async def _take_turn() -> AsyncIterator[None]:
    """Sign-ins are bounded, because each holds one of the 40 threads that all routes share."""
    if not _turns.acquire(blocking=False):
        message = "Too many people are signing in at once. Try again in a few seconds."
        raise HTTPException(429, message, {"Retry-After": "5"})
    try:
        yield
    finally:
        _turns.release()


HASHES_A_PASSWORD = (Depends(_take_turn, scope="function"),)
TheReader = Annotated[Reader, Depends(_signed_in)]


def show(
    request: Request,
    reader: Reader | None,
    template: str,
    error: FormscoutError | None = None,
    /,
    **context: Any,
) -> Response:
    shared = {
        "reader": reader,
        "address": partial(address_for, reader),
        "page_address": partial(page_address, reader),
        "here": in_private(here(request)) if reader and reader.private else here(request),
        "rating_names": RATINGS,
    }
    return render(request, f"reader/{template}.html", error, 200, **shared | context)


def ask_first(request: Request, reader: Reader, url: str) -> Response:
    """Ask before fetching. `here` is home, so that toggling private mode does not fetch."""
    return show(request, reader, "confirm", url=web_address(url), here=HOME)


@contextmanager
def run_fetcher(service: Service) -> Iterator[None]:
    """The service's fetcher, and a thread that reads imported bookmarks through it."""
    fetcher = _fetchers[service.catalog] = ReaderFetcher(service.catalog, service.settings)
    try:
        with RepeatedJobs({"Bookmarks": lambda: read_next_import(fetcher)}, _IDLE_SECONDS):
            yield
    finally:
        del _fetchers[service.catalog]


def _fetcher(service: TheService) -> ReaderFetcher:
    return _fetchers[service.catalog]


TheFetcher = Annotated[ReaderFetcher, Depends(_fetcher)]
