"""One page in Chromium: loading it, acting on it, knowing when it is done, and reading it."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

from playwright.async_api import Browser, BrowserContext, Error, Locator, Route
from w3lib.encoding import resolve_encoding

from crawler.errors import FetchError
from crawler.net.bodies import check_size
from crawler.net.messages import SCRIPTED_FORM, Reply
from crawler.net.page_requests import Exchange, PageRequests
from crawler.net.politeness import user_agent
from crawler.net.urls import resolve
from crawler.settings import Settings, variable

_POLL = 0.1
_QUIET_POLLS = 6
_QUIET_POLLS_AFTER_INPUT = 4  # the pause that a search box leaves is waited for besides
_RESTLESS_POLLS = 40  # a clock or a carousel never stops changing
_SECONDS_FOR_A_CONTROL = 5
_SCRIPTS = Path(__file__).with_name("page.js").read_text("utf-8").strip()


class Rendering:
    """All its methods run on the browser's thread."""

    def __init__(self, requests: PageRequests, settings: Settings) -> None:
        self._requests = requests
        self._settings = settings
        self._context: BrowserContext | None = None

    @property
    def document(self) -> Reply:
        return self._requests.document

    async def load(self, chromium: Browser, url: str) -> None:
        # A context to itself leaves a page nothing of the last one, and closes its pop-ups.
        self._context = await chromium.new_context(
            user_agent=user_agent(self._settings), service_workers="block", accept_downloads=False
        )
        self._page = await self._context.new_page()
        await self._page.add_init_script(f"{_SCRIPTS}.watchTimers()")
        await self._page.route("**/*", self._answer)
        async with self._in_time():
            await self._page.goto(url, wait_until="commit", timeout=0)
        await self._settle()
        self._requests.forbid_post()

    async def close(self) -> None:
        self._requests.closed = True
        if self._context:
            await self._context.close()

    async def read(self, mark: str = "") -> Reply:
        if self._requests.wall:
            raise self._requests.wall
        document = self._requests.document
        written = document.body.lower().count(b"<form")
        options = [self._settings.max_body_bytes, written, SCRIPTED_FORM, mark]
        async with self._in_time():
            markup, charset = await self._page.evaluate(f"{_SCRIPTS}.markup", options)
        # A form is sent in its page's encoding, so the copy must keep that.
        encoding = None if str(charset).startswith("UTF") else resolve_encoding(str(charset))
        body = str(markup).encode(encoding or "utf-8", "xmlcharrefreplace")
        check_size(len(body), document.url, self._settings)
        headers = {
            name: text for name, text in document.headers.items() if name != "content-length"
        }
        headers["content-type"] = f"text/html; charset={charset if encoding else 'utf-8'}"
        url = resolve(self._page.url) or document.url
        return replace(document, url=url, headers=headers, body=body)

    async def mark_boxes(self, mark: str) -> None:
        async with self._in_time():
            await self._page.evaluate(f"{_SCRIPTS}.loadAllImages")
        await self._settle()
        async with self._in_time():
            await self._page.evaluate(f"{_SCRIPTS}.markBoxes", mark)

    async def wait(self) -> None:
        await self._settle()

    async def take_exchanges(self) -> list[Exchange]:
        taken, self._requests.exchanges = self._requests.exchanges, []
        return taken

    async def fill(self, selector: str, value: str | bool, allow_post: bool) -> None:
        async with self._acting(allow_post), self._control(selector) as control:
            if isinstance(value, bool):
                if await control.is_checked() != value:
                    await control.dispatch_event("click")  # the box itself is often hidden
            elif await control.evaluate("control => control.matches('select')"):
                await control.select_option(value, force=True)
            else:
                await control.fill(value)
                await self._page.keyboard.press("End")  # some scripts listen only for keys

    async def submit(self, selector: str, allow_post: bool) -> None:
        async with self._acting(allow_post), self._control(selector) as control:
            if await control.evaluate(f"{_SCRIPTS}.aimAtThisTab"):
                await control.focus()
                await self._page.keyboard.press("Enter")
            else:
                await control.dispatch_event("click")

    async def scroll(self, allow_post: bool) -> None:
        async with self._acting(allow_post), self._in_time():
            await self._page.evaluate(f"{_SCRIPTS}.scrollToEnd")

    @asynccontextmanager
    async def _acting(self, allow_post: bool) -> AsyncIterator[None]:
        """Waits for what an action sets off, and raises if it led to a page that cannot be had."""
        requests = self._requests
        requests.begin(allow_post=allow_post)
        try:
            yield
            await self._settle(_QUIET_POLLS_AFTER_INPUT)
            if requests.failure:
                raise requests.failure
        finally:
            requests.forbid_post()

    async def _answer(self, route: Route) -> None:
        with suppress(Error):  # the page has moved on, or has been closed
            await self._requests.answer(route)

    async def _settle(self, quiet_polls: int = _QUIET_POLLS) -> None:
        """Wait until nothing is being fetched or changed. When time is up, take what is there."""
        requests, started = self._requests, time.monotonic()
        quiet = idle = 0
        last_state, last_sent = None, requests.sent
        while quiet < quiet_polls and idle < _RESTLESS_POLLS:
            our_delays = requests.sent * self._settings.delay
            if time.monotonic() - started > self._settings.download_timeout + our_delays:
                return
            await asyncio.sleep(_POLL)
            state = None
            async with self._in_time():
                with suppress(Error):  # between two documents
                    state = await self._page.evaluate(f"{_SCRIPTS}.state")
            idle = 0 if requests.waiting or requests.sent != last_sent else idle + 1
            quiet = quiet + 1 if idle and state and state == last_state else 0
            last_state, last_sent = state, requests.sent

    @asynccontextmanager
    async def _control(self, selector: str) -> AsyncIterator[Locator]:
        self._page.set_default_timeout(_SECONDS_FOR_A_CONTROL * 1000)
        try:
            async with self._in_time():
                yield self._page.locator(selector).first
        except Error:
            message = f"The control {selector} on {self._page.url} is missing or cannot be set so."
            raise FetchError("control", message) from None

    @asynccontextmanager
    async def _in_time(self) -> AsyncIterator[None]:
        """A script that never ends leaves every call to its page unanswered."""
        seconds = self._settings.download_timeout
        try:
            async with asyncio.timeout(seconds):
                yield
        except TimeoutError:
            raise FetchError(
                "timeout",
                f"{self._requests.document.url} kept the browser busy for over {seconds:g} s "
                f"({variable('download_timeout')}).",
            ) from None
