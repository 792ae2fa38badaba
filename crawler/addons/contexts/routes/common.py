"""What the reader's routes share: how their pages are made, and the desk that fetches for them."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import Depends, Request, Response

from crawler.addons.contexts.analysis.display import RATINGS
from crawler.addons.contexts.profiles.model import Reader
from crawler.addons.contexts.reader.bookmarking import read_next_import
from crawler.addons.contexts.reader.fetcher import Desk, web_address
from crawler.addons.contexts.routes.sessions import HOME, address, here
from crawler.catalog.store import Catalog
from crawler.errors import FormscoutError
from crawler.service.failures import status_of
from crawler.service.feature import Service, TheService
from crawler.service.rendering import render

log = logging.getLogger(__name__)

_IDLE_SECONDS = 2.0
_desks: dict[Catalog, Desk] = {}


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
        "problem": error and str(error),
        "address": address,
        "here": here(request),
        "rating_names": RATINGS,
    }
    status = status_of(error) if error else 200
    return render(request, f"reader/{template}.html", status, **shared | context)


def ask_first(request: Request, reader: Reader, url: str) -> Response:
    """Only its one button leads to the page: the switch of private mode leads home."""
    return show(request, reader, "confirm", url=web_address(url), here=HOME)


@contextmanager
def open_desk(service: Service) -> Iterator[None]:
    """While the service runs, it also works through imported bookmarks."""
    stopping = threading.Event()
    with Desk(service.catalog, service.settings) as desk:
        _desks[service.catalog] = desk
        thread = threading.Thread(target=_read_imports, args=(desk, stopping), daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join(_IDLE_SECONDS)
            del _desks[service.catalog]


def _read_imports(desk: Desk, stopping: threading.Event) -> None:
    trouble = None
    while not stopping.wait(_IDLE_SECONDS):
        try:
            while not stopping.is_set() and read_next_import(desk):
                trouble = None
        except Exception as error:  # it must outlast a database that is away
            if str(error) != trouble:
                log.error("Bookmarks: %s", error, exc_info=not isinstance(error, FormscoutError))
            trouble = str(error)


def _desk(service: TheService) -> Desk:
    return _desks[service.catalog]


TheDesk = Annotated[Desk, Depends(_desk)]
