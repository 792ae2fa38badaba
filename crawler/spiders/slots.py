"""How many sites one process visits at a time.

A visit spends nearly all of its time waiting, so the number follows what runs out: the crawl's
thread, open files, memory, and the pages of the budget.
"""

import resource
import sys
import time
from collections.abc import Collection
from contextlib import suppress

from crawler.settings import MEBIBYTE, Settings
from crawler.spiders.threads import busy_seconds
from crawler.spiders.visit import Visit

FEWEST = 16

_MOST = 3000
_FILES_EACH = 2  # a connection, and another to a second address or origin
_OTHER_FILES = 128
_MEMORY = 750 * MEBIBYTE
_PAGES_EACH = 25  # with fewer for each site, a small budget would go on home pages
_SECONDS = 0.5  # between two looks at the thread's load
_GROWTH = ((0.5, 1.5), (0.85, 1.1), (0.95, 1.0), (float("inf"), 0.9))  # by the load that is below


class Slots:
    def __init__(self, concurrency: int) -> None:
        """A `concurrency` of 0 lets the number grow until the crawl's thread is busy."""
        self._fixed = concurrency
        self.most = max(min((_open_files() - _OTHER_FILES) // _FILES_EACH, _MOST), 1)
        self._limit = FEWEST
        self._has_memory = True
        self._looked_at, self._busy = time.monotonic(), busy_seconds()

    def free(self, visits: Collection[Visit], begun: int, settings: Settings) -> int:
        """`begun` counts the visits and those about to start. One that is stalled has no slot."""
        working = begun - sum(visit.fetcher.is_stalled for visit in visits)
        self._adjust(working, begun)
        return min(self.width(settings) - working, self.most - begun)

    def width(self, settings: Settings) -> int:
        """How many visits work at once, in a crawl with these settings."""
        return self._fixed or max(min(self._limit, settings.max_pages // _PAGES_EACH), FEWEST)

    def _adjust(self, working: int, begun: int) -> None:
        now, busy = time.monotonic(), busy_seconds()
        if now - self._looked_at < _SECONDS:
            return
        load = (busy - self._busy) / (now - self._looked_at)
        self._looked_at, self._busy = now, busy
        growth = next(factor for below, factor in _GROWTH if load < below)
        # Slots that stood empty say nothing of what the thread can bear.
        self._limit = max(round(min(self._limit, 2 * working + FEWEST) * growth), FEWEST)
        if self._has_memory and _peak_memory() > _MEMORY:
            self.most = min(self.most, max(begun, self._fixed, 4 * FEWEST))
            self._has_memory = False


def _open_files() -> int:
    """Shells set a low soft limit for the sake of `select`, which nothing here uses."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OTHER_FILES + _FILES_EACH * _MOST
    wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


def _peak_memory() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024
