"""Pages that scripts build, rendered in Chromium. Needs the `browser` extra.

Chromium is cut off from the network. What a page asks for is fetched for it by the `Client`, so
robots.txt, the pace, the address rule and the limits all hold.
"""

import asyncio
import logging
import os
import shutil
import threading
from collections.abc import Coroutine, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self, TypeVar

from crawler.errors import FetchError, FormscoutError
from crawler.net.client import Client
from crawler.net.messages import Reply
from crawler.net.page_requests import Exchange, PageRequests, WallFinder, script_cache
from crawler.net.urls import resolve
from crawler.settings import Settings, variable

if TYPE_CHECKING:
    from playwright import async_api

    from crawler.net.rendering import Rendering

T = TypeVar("T")

log = logging.getLogger(__name__)

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_SWITCHES = (
    # Playwright shows us only a page's ordinary requests. These close every other way out:
    # nothing resolves, not even an address in numbers, and WebRTC may not send by itself.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=512",
)
_SECONDS_TO_CLOSE = 20


def find_chromium(settings: Settings) -> str:
    """The program to run, or a `FormscoutError` that says what to install."""
    if find_spec("playwright") is None:
        raise FormscoutError(
            "Rendering pages needs the browser extra: pip install 'formscout[browser]'"
        )
    for name in [settings.chromium] if settings.chromium else _PROGRAMS:
        if path := shutil.which(name):
            return path
    where = f"at {settings.chromium}" if settings.chromium else "on PATH"
    raise FormscoutError(
        f"Chromium was not found {where}. Install it (on Debian: apt install chromium), "
        f"or put its path in {variable('chromium')}."
    )


class Browser:
    """A context manager whose methods block, and may be called from any thread.

    Given a `client`, it shares that one's cookies. A page that `wall_of` knows is never run.
    """

    def __init__(
        self, settings: Settings, wall_of: WallFinder, client: Client | None = None
    ) -> None:
        self._program = find_chromium(settings)
        self._wall_of = wall_of
        self._cleanup = ExitStack()
        self._client = client or Client(settings)
        self._chromium: async_api.Browser | None = None
        self._scripts = script_cache()
        self._launching = asyncio.Lock()

    def __enter__(self) -> Self:
        from playwright.async_api import async_playwright

        with self._cleanup as cleanup:
            # Playwright's objects belong to one thread, so it gets a thread of its own.
            self._loop = asyncio.new_event_loop()
            cleanup.callback(self._loop.close)
            thread = threading.Thread(target=self._loop.run_forever, name="browser", daemon=True)
            thread.start()
            cleanup.callback(thread.join)
            cleanup.callback(self._loop.call_soon_threadsafe, self._loop.stop)
            self._playwright = self._run(async_playwright().start())
            cleanup.callback(lambda: self._finish(self._stop()))
            self._run(self._running_chromium())
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def render(self, url: str, reply: Reply | None = None) -> Reply:
        """The page once its scripts have run. With its `reply` given, it is not fetched again."""
        reply = reply or self._client.get(url)
        if not reply.is_html:
            return reply
        with self.open(url, reply) as tab:
            return tab.read()

    def measure(self, url: str, reply: Reply, mark: str) -> Reply:
        """The page, drawn. Its attributes `mark` hold x, y, width and height in CSS pixels."""
        with self.open(url, reply, drawn=True) as tab:
            self._run(tab._rendering.mark_boxes(mark))
            return tab.read()

    @contextmanager
    def open(
        self, url: str, reply: Reply | None = None, *, drawn: bool = False, allow_post: bool = False
    ) -> Iterator["Tab"]:
        """Render a page and keep it open, to act on. A POST is sent only with `allow_post`."""
        from crawler.net.rendering import Rendering

        reply = reply or self._client.get(url)
        if wall := self._wall_of(reply, self._client.settings):
            raise wall
        requests = PageRequests(
            self._client, self._scripts, self._wall_of, reply, drawn=drawn, allow_post=allow_post
        )
        rendering = Rendering(requests, self._client.settings)
        # A script may choose what to show by the fragment, which a reply's URL lacks.
        address = url if resolve(url) == reply.url else reply.url
        try:
            self._run(rendering.load(self._run(self._running_chromium()), address))
            yield Tab(self, rendering, allow_post)
        finally:
            self._finish(rendering.close())

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        from playwright.async_api import Error

        if self._loop.is_closed():
            work.close()
            raise FetchError("browser", "The browser has been closed.")
        try:
            return asyncio.run_coroutine_threadsafe(work, self._loop).result()
        except Error as error:
            raise FetchError("browser", f"Chromium failed: {_first_line(error)}") from None
        except CancelledError:
            raise FetchError("browser", "The browser has been closed.") from None

    def _finish(self, work: Coroutine[Any, Any, None]) -> None:
        if self._loop.is_closed():
            work.close()
            return
        # After Ctrl-C Playwright's own process is gone, and it says so with a bare Exception.
        with suppress(Exception):
            asyncio.run_coroutine_threadsafe(work, self._loop).result(_SECONDS_TO_CLOSE)

    async def _running_chromium(self) -> "async_api.Browser":
        """Start Chromium, or start it again if a page has brought it down."""
        async with self._launching:
            if self._chromium is None or not self._chromium.is_connected():
                self._chromium = await self._launch(sandbox=os.name != "posix" or os.geteuid() != 0)
            return self._chromium

    async def _launch(self, *, sandbox: bool) -> "async_api.Browser":
        from playwright.async_api import Error

        try:
            return await self._playwright.chromium.launch(
                executable_path=self._program, args=_SWITCHES, chromium_sandbox=sandbox
            )
        except Error as error:
            if sandbox and "sandboxing failed" in error.message:
                log.warning("Chromium's sandbox does not work here, so pages run without it.")
                return await self._launch(sandbox=False)
            raise FormscoutError(f"{self._program} did not start: {_first_line(error)}") from None

    async def _stop(self) -> None:
        try:
            if self._chromium:
                await self._chromium.close()
            await self._playwright.stop()
        finally:
            # Other threads may still be waiting for these.
            left = asyncio.all_tasks() - {asyncio.current_task()}
            for task in left:
                task.cancel()
            await asyncio.gather(*left, return_exceptions=True)


class Tab:
    """An open page. A `selector` is CSS, or XPath after `xpath=`; its first match is used."""

    def __init__(self, browser: Browser, rendering: "Rendering", allow_post: bool) -> None:
        self._run = browser._run
        self._rendering = rendering
        self._allow_post = allow_post

    def read(self, mark: str = "") -> Reply:
        """The page as it now stands.

        With a `mark`, what can be clicked has a number in that attribute, and what is not
        displayed is `hidden`.
        """
        return self._run(self._rendering.read(mark))

    @property
    def document(self) -> Reply:
        """The reply that the page now shown came in."""
        return self._rendering.document

    def wait(self) -> None:
        """Until it has been quiet once more."""
        self._run(self._rendering.wait())

    def take_exchanges(self) -> list[Exchange]:
        """The data that its scripts have asked for since the last call, on the page now shown."""
        return self._run(self._rendering.take_exchanges())

    def fill(self, selector: str, value: str | bool) -> None:
        """Type text, choose an option by its value or label, or tick or clear a box."""
        self._run(self._rendering.fill(selector, value, self._allow_post))

    def submit(self, selector: str) -> None:
        """Press Enter in a text box, or click anything else."""
        self._run(self._rendering.submit(selector, self._allow_post))

    def scroll(self) -> None:
        """To the end of the page, and of each list that scrolls by itself."""
        self._run(self._rendering.scroll(self._allow_post))


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
