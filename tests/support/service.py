"""The service on a free port of loopback, in a thread of the test's own process."""

import shutil
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

from crawler.catalog.store import Catalog, open_catalog
from crawler.settings import Settings
from tests.support.waiting import wait_for

TOKEN = "a-token-for-tests"


@dataclass
class Running:
    url: str
    catalog: Catalog
    settings: Settings
    client: httpx.Client  # sends the token, if one is set, and follows no redirect
    stranger: httpx.Client  # sends none


@contextmanager
def running_service(settings):
    from crawler.service.server import address_of, listen, make_server

    with (
        listen("127.0.0.1", 0, settings) as listener,
        open_catalog(settings.db, create=True) as catalog,
    ):
        url, server = address_of(listener), make_server(catalog, settings, "127.0.0.1")
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        wait_for(lambda: server.started or not thread.is_alive())
        assert server.started
        bearer = {"Authorization": f"Bearer {settings.token}"} if settings.token else {}
        options = {"base_url": url, "trust_env": False, "timeout": 120, "verify": False}
        try:
            with (
                httpx.Client(headers=bearer, **options) as client,
                httpx.Client(**options) as other,
            ):
                yield Running(url, catalog, settings, client, other)
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def start_service(sqlite_template, routes_built_once):
    """`start_service(token=TOKEN, db=db_url)`. It may fetch from 127.0.0.1 alone, with no delay."""
    defaults = {"delay": 0, "allow_private": True, "allow_hosts": ("127.0.0.1",)}

    def start(**flags):
        if "db" not in flags and not Path("formscout.db").exists():
            shutil.copy(sqlite_template, "formscout.db")
        return stack.enter_context(running_service(Settings.load(**(defaults | flags))))

    with ExitStack() as stack:
        yield start


@pytest.fixture
def service(start_service):
    """With no token, on `formscout.db`, which is where the `crawl` fixture writes."""
    return start_service()


@pytest.fixture
def tab(chromium):
    """A Chromium page. A script's error or a breach of the content policy fails the test."""
    page, problems = chromium.new_context().new_page(), []
    page.set_default_timeout(90_000)
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda m: "Content Security Policy" in m.text and problems.append(m.text))
    yield page
    assert not problems
