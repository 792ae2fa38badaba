"""A FILE or URL argument, loaded as a `Page`."""

import re
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self, TypeVar

from crawler.attributes.words import split_words
from crawler.errors import FetchError, InputError, RefusedError
from crawler.forms.scripted import is_worth_rendering
from crawler.net.browser import Browser
from crawler.net.client import Client
from crawler.net.messages import Reply, status_error
from crawler.net.urls import resolve
from crawler.pages.barriers import wall_of
from crawler.pages.landing import land
from crawler.pages.mhtml import SavedDocument, read_mhtml
from crawler.pages.page import Page
from crawler.pages.parse import parse_page
from crawler.seeding.seed_lists import Seed, parse_seed
from crawler.settings import Settings, flag

T = TypeVar("T")

STANDARD_INPUT = "-"

_FILE_NAME = re.compile(
    r"[^/]*\.(?:x?html?|php|aspx?|jsp|xml|txt|mht(?:ml)?)(?:/|$)|[./~]", re.IGNORECASE
)


class NoPageError(FetchError):
    """An address answered, but with an error's status or with something else than a page."""

    def __init__(self, cause: FetchError, reply: Reply) -> None:
        super().__init__(cause.kind, str(cause))
        self.reply = reply


class PageLoader:
    """A context manager. Reading a file fetches nothing, whatever the file refers to.

    `base_url` is the address that files are taken to have come from.
    """

    def __init__(self, settings: Settings, base_url: str | None = None) -> None:
        self.settings = settings
        self._base_url = base_url and parse_seed(base_url).url
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def load(self, source: str) -> Page:
        """Raises `InputError` for a file that cannot be read, and `FetchError` for a URL."""
        if (seed := address_of(source)) is None:
            return self.parse(self.read(source), source)
        return self.load_address(seed)

    def load_address(self, seed: Seed) -> Page:
        return fetch_seed(seed, self.fetch_page)

    def parse(self, body: bytes, name: str = "page", encoding: str = "") -> Page:
        """A saved page. With no `base_url` it is where it says that it is, or else nowhere."""
        documents = read_mhtml(body, name) or [SavedDocument("", body, encoding)]
        return self.parse_saved(documents[0], name)

    def parse_saved(self, saved: SavedDocument, name: str, *, is_frame: bool = False) -> Page:
        own, given = resolve(saved.url), self._base_url
        url = (own or given) if is_frame else (given or own)
        host = "-".join(filter(str.isascii, split_words(Path(name).stem)))[:60].strip("-")
        nowhere = f"http://{host or 'page'}.invalid/"
        headers = {"content-type": f"text/html; charset={saved.charset}"} if saved.charset else {}
        try:
            page = parse_page(url or nowhere, saved.body, headers, self.settings)
        except RefusedError as error:
            raise InputError(f"{name}: {error}") from None
        return page if url else replace(page, url=_stated_url(page) or nowhere)

    def fetch(self, url: str, headers: Mapping[str, str] | None = None) -> Reply:
        reply = self._client.get(url, headers)
        if not 200 <= reply.status < 300:
            raise status_error(reply)
        return reply

    def fetch_page(self, url: str) -> Page:
        """The page at a URL; rendered, if the browser is on and the page looks script-built."""
        reply, page = land(
            self._client.get(url), self._client.get, self.settings, shows_sign_in=True
        )
        if not 200 <= reply.status < 300:
            raise NoPageError(status_error(reply), reply)
        _check_is_html(reply)
        if built := self._in_browser(url, reply, page):
            return parse_page(built.url, built.body, built.headers, self.settings)
        return page

    def _in_browser(self, url: str, reply: Reply, page: Page) -> Reply | None:
        wanted = self.settings.browser and is_worth_rendering(page)
        return self._browser.render(url, reply) if wanted else None

    @cached_property
    def _client(self) -> Client:
        return Client(self.settings)

    @cached_property
    def _browser(self) -> Browser:
        return self._cleanup.enter_context(Browser(self.settings, wall_of, self._client))

    def read(self, source: str) -> bytes:
        most = self.settings.max_body_bytes
        try:
            if source == STANDARD_INPUT:
                body = sys.stdin.buffer.read(most + 1)
            else:
                with Path(source).open("rb") as file:
                    body = file.read(most + 1)
        except OSError as error:
            raise InputError(f"Cannot read {source}: {error.strerror}.") from None
        if len(body) > most:
            raise InputError(f"{source} is larger than {most:,} bytes ({flag('max_body_bytes')}).")
        return body


def fetch_seed(seed: Seed, fetch: Callable[[str], T]) -> T:
    """A bare host that fails with https is tried with http, unless our own rules refused it."""
    try:
        return fetch(seed.url)
    except FetchError as error:
        if seed.fallback_url is None or isinstance(error, RefusedError):
            raise
        return fetch(seed.fallback_url)


def parse_reply(reply: Reply, settings: Settings) -> Page:
    """Raises `FetchError` for a reply that is not HTML."""
    _check_is_html(reply)
    return parse_page(reply.url, reply.body, reply.headers, settings)


def _check_is_html(reply: Reply) -> None:
    if not reply.is_html:
        media_type = reply.headers["content-type"].partition(";")[0]
        cause = FetchError("not-html", f"{reply.url} is {media_type}, not a web page.")
        raise NoPageError(cause, reply)


def address_of(source: str) -> Seed | None:
    """The web address that an argument gives, or None if it names a file.

    `example.org` is a host unless there is such a file. `missing.html` is always a file.
    """
    if "://" in source:
        return parse_seed(source)
    try:
        return None if _FILE_NAME.match(source) or Path(source).exists() else parse_seed(source)
    except (InputError, OSError):
        return None


def _stated_url(page: Page) -> str | None:
    links = page.root.iter("link")
    stated = [link.get("href", "") for link in links if link.get("rel", "").lower() == "canonical"]
    return next(filter(None, map(resolve, [*stated, page.meta.get("og:url", "")])), None)
