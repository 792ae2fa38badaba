"""What the reader's routes share: rendering their pages, and the fetcher."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import Depends, Request, Response

from crawler.addons.contexts.analysis.display import RATINGS
from crawler.addons.contexts.reader.bookmarking import read_next_import
from crawler.addons.contexts.reader.fetcher import ReaderFetcher, web_address
from crawler.addons.contexts.reader.model import Reader
from crawler.addons.contexts.routes.sessions import HOME, address, here
from crawler.catalog.conditions import site_named
from crawler.catalog.store import Catalog
from crawler.errors import FormscoutError
from crawler.service.feature import Service, TheService
from crawler.service.rendering import render
from crawler.service.scheduler import RepeatedJobs
from crawler.service.waiting import waits_on

_IDLE_SECONDS = 2.0
_fetchers: dict[Catalog, ReaderFetcher] = {}

fetches_url = waits_on(lambda url, **_: site_named(url) or "")


def show(
    request: Request,
    reader: Reader | None,
    template: str,
    error: FormscoutError | None = None,
    /,
    **context: Any,
) -> Response:
    shared = {"reader": reader, "address": address, "here": here(request), "rating_names": RATINGS}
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
