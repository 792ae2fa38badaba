"""Telling our own loss of the network from a site's silence, so that no site is blamed for it.

When a site is silent and nothing else has answered meanwhile, other sites are asked for their
robots.txt, each at its own pace: first those that answered before, then some that this process is
visiting, then some that wait. One answer shows that the network works.
"""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from cachetools import LRUCache

from crawler.catalog import sites
from crawler.catalog.sites import Site
from crawler.catalog.store import Catalog
from crawler.errors import FetchError, FormscoutError, UnreachableError
from crawler.net.fetcher import Fetcher
from crawler.net.hosts import host_state
from crawler.net.messages import Download
from crawler.net.proxies import proxy_for
from crawler.net.urls import origin_of, site_of
from crawler.settings import Settings
from crawler.spiders.threads import on_loop

_ANSWERED_ASKED = 16
_WAITING_ASKED = 100
_FEWEST_SILENT = 3  # sites: one or two may well go down together
_LONGEST_LULL = 2.0  # seconds between the replies of a crawl that is visiting other sites
_STAGGER = 0.5  # seconds before more sites are asked
_SILENCE = ("connection", "dns", "timeout")


class OutageError(FormscoutError):
    """The crawl stops, and can go on when the network is back."""


class NetworkWatch:
    def __init__(
        self,
        catalog: Catalog,
        crawl_id: int,
        settings: Settings,
        download: Download,
        visiting: Callable[[], Iterable[Site]],
    ) -> None:
        """`visiting` gives this process's sites. Another's pace is not known here."""
        self._visiting = visiting
        self._catalog = catalog
        self._crawl_id = crawl_id
        self._settings = settings
        self._download = download
        self._origins: LRUCache[str, str] = LRUCache(_ANSWERED_ASKED)  # by site
        self._heard_at = 0.0  # by the monotonic clock; 0 until this process has had a reply
        self._lost_at = 0.0
        self._heard = asyncio.Event()
        self._asking = asyncio.Lock()

    def heard(self) -> None:
        """Call it on the loop when a site has answered."""
        self._heard_at = time.monotonic()
        self._heard.set()

    def may_ask(self, site: str, origin: str | None) -> None:
        """Note where a site gives pages, or with None that it is not to be asked."""
        if origin:
            self._origins[site] = origin
        else:
            self._origins.pop(site, None)

    async def check(self, site: str, error: FetchError, sent_at: float) -> None:
        """Raise `OutageError` if `site` failed through our own fault. Await it off the loop."""
        if error.kind == "proxy":
            raise OutageError(
                f"{error} Check http_proxy, https_proxy and all_proxy, then run the crawl again."
            )
        if not _is_silence(error, site) or self._heard_at > sent_at:
            return
        with self._catalog.reading() as connection:
            earlier = sites.lately_answered(connection, self._crawl_id, _ANSWERED_ASKED)
            if not (earlier or self._origins):
                return  # the crawl has nothing to lose, and fails with these errors
            waiting = sites.some_waiting(connection, self._crawl_id, _WAITING_ASKED)
        answered = {name: [origin] for name, origin in self._origins.items()}
        answered |= {s.site: _origins_of(s) for s in earlier if s.site not in answered}
        # One that is slow to give its first reply may be the only live site that is left.
        begun = islice((s for s in self._visiting() if s.site != site), _ANSWERED_ASKED)
        untried = (s for s in (*begun, *waiting) if s.site not in answered)
        others = answered | {s.site: _origins_of(s) for s in untried}
        if len({*others, site}) < _FEWEST_SILENT:
            return
        pauses = {s.site: s.not_before - time.time() for s in (*earlier, *waiting)}
        if not await on_loop(self._anyone_answers, others, len(answered), pauses, sent_at):
            raise OutageError(
                "No site answers, not even those that did before, so the network seems to be down."
                " Run the crawl again to go on."
            )

    async def _anyone_answers(
        self, others: dict[str, list[str]], known: int, pauses: dict[str, float], since: float
    ) -> bool:
        for name, pause in pauses.items():
            host = host_state(name)
            host.not_before = max(host.not_before, time.monotonic() + pause)
        names = list(others)
        names[:known] = sorted(names[:known], key=lambda n: host_state(n).idle_for(0))
        async with self._asking:
            if self._heard_at > since:
                return True
            if self._lost_at > since:
                return False
            self._heard.clear()
            heard = asyncio.create_task(self._heard.wait())
            asking = asyncio.create_task(self._ask_in_waves([others[name] for name in names]))
            try:
                await asyncio.wait([heard, asking], return_when=asyncio.FIRST_COMPLETED)
            finally:
                heard.cancel()
                asking.cancel()
            if not self._heard.is_set():
                self._lost_at = time.monotonic()
            return self._heard.is_set()

    async def _ask_in_waves(self, origins: list[list[str]]) -> None:
        await asyncio.sleep(min(2 * self._settings.delay, _LONGEST_LULL))
        async with asyncio.TaskGroup() as asking:
            for wave in _doubling(origins):
                started = [asking.create_task(self._ask(each)) for each in wave]
                await asyncio.wait(started, timeout=_STAGGER)

    async def _ask(self, origins: list[str]) -> None:
        fetcher = Fetcher(self._settings, self._download)
        for origin in origins:
            host_state(site_of(origin)).robots.pop(origin, None)
            try:
                await fetcher.robots(origin)
            except FetchError as error:
                # A refusal has crossed the network. But a firewall can refuse everything, so it
                # counts only in a run that has had no reply: the one after a stop.
                if isinstance(error, UnreachableError) and error.refused and not self._heard_at:
                    self._heard.set()
                elif error.kind == "robots-unreachable" and not proxy_for(f"{origin}/"):
                    self.heard()  # the server's own error
            else:
                self.heard()
                break


def _is_silence(error: FetchError, site: str) -> bool:
    """A proxy that has lost the network answers for every site with an error of its own."""
    if error.kind in ("robots-unreachable", "http-502", "http-503", "http-504"):
        return proxy_for(f"http://{site}/") is not None
    return error.kind in _SILENCE


def _origins_of(site: Site) -> list[str]:
    return [origin_of(url) for url in (site.urls[0], site.fallback_url) if url]


def _doubling(items: list[list[str]]) -> Iterator[list[list[str]]]:
    start = 0
    while start < len(items):
        yield items[start : 2 * start + 1]
        start = 2 * start + 1
