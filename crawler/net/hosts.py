"""What all requests of a process share for each host: its turn, its pace and its robots.txt."""

import asyncio
import threading
import time
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import lru_cache
from weakref import WeakValueDictionary

from crawler.net.politeness import Pace
from crawler.net.robots import Robots

_lock = threading.Lock()


class FifoLock:
    """Unlike `asyncio.Lock`, it can be shared by the event loops of several threads."""

    def __init__(self) -> None:
        self._held = False
        self._waiting: deque[Future[None]] = deque()

    async def __aenter__(self) -> None:
        with _lock:
            was_held, self._held = self._held, True
            if not was_held:
                return
            self._waiting.append(turn := Future[None]())
        try:
            await asyncio.wrap_future(turn)
        except asyncio.CancelledError:
            if not turn.cancel():  # the lock was handed over meanwhile
                await self.__aexit__()
            raise

    async def __aexit__(self, *_: object) -> None:
        with _lock:
            while self._waiting:
                if (turn := self._waiting.popleft()).set_running_or_notify_cancel():
                    turn.set_result(None)
                    return
            self._held = False


@dataclass
class HostState:
    pace: Pace = field(default_factory=Pace)
    turn: FifoLock = field(default_factory=FifoLock)  # one request at a time
    last_reply: float = float("-inf")  # by the monotonic clock, as are the other times
    not_before: float = float("-inf")  # a pause left over from another process
    robots: dict[str, tuple[Robots, float]] = field(default_factory=dict)  # by origin; its expiry
    reading_robots: FifoLock = field(default_factory=FifoLock)

    def idle_for(self, delay: float) -> float:
        """Seconds until the host may be asked again."""
        return max(self.last_reply + self.pace.wait(delay), self.not_before) - time.monotonic()


_in_use: WeakValueDictionary[str, HostState] = WeakValueDictionary()


@lru_cache(maxsize=1000)
def host_state(site: str) -> HostState:
    """It lasts while anything holds it, or while the site is among those last asked."""
    with _lock:
        return _in_use.setdefault(site, HostState())
