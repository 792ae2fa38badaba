"""Threads for requests that wait on other people's sites.

All other routes share one pool of 40 threads, which a slow site could fill. So a route that
fetches is marked with `waits_on`, and runs on a thread of its own.
"""

import asyncio
import threading
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Generator
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial, wraps
from queue import SimpleQueue
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

T = TypeVar("T")

MAX_WAITING = 256  # requests in one process
MAX_WAITING_ON_ONE = 64  # so that one slow site leaves room for the others

_waiting: Counter[str] = Counter()
_counting = threading.Lock()


class TooManyWaitingError(HTTPException):
    def __init__(self, sites: str) -> None:
        message = f"Too many requests are waiting on {sites}. Try again in a few seconds."
        super().__init__(503, message, {"Retry-After": "5"})


class _RequestThread:
    """Runs jobs in order. It counts against the bounds until it is closed and the last has run."""

    def __init__(self, site: str) -> None:
        self._site = site
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        with _counting:
            if _waiting[site] >= MAX_WAITING_ON_ONE:
                raise TooManyWaitingError(site)
            if _waiting.total() >= MAX_WAITING:
                raise TooManyWaitingError("other sites")
            # A daemon, unlike a pool's threads, so that a stopped service waits for no site.
            threading.Thread(target=self._work, name="waiting", daemon=True).start()
            _waiting[site] += 1

    def submit(self, job: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._jobs.put((job, future))
        return future

    def close(self) -> None:
        self._jobs.put(None)

    def _work(self) -> None:
        for job, future in iter(self._jobs.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except BaseException as error:
                    future.set_exception(error)
        with _counting:
            _waiting[self._site] -= 1
            if not _waiting[self._site]:
                del _waiting[self._site]


class WaitingStream(StreamingResponse):
    """The reply of a `waits_on` route whose body waits on sites too. It keeps the route's thread.

    The first piece is made at once, so that an early failure can still set the reply's status.
    """

    def __init__(self, pieces: Generator[str, None, None], media_type: str) -> None:
        self.thread: _RequestThread
        self._pieces = pieces
        super().__init__(self._from(next(pieces, None)), media_type=media_type)

    async def _from(self, piece: str | None) -> AsyncIterator[str]:
        while piece is not None:
            yield piece
            piece = await asyncio.wrap_future(self.thread.submit(lambda: next(self._pieces, None)))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self.thread.submit(self._pieces.close)  # the caller may have hung up half way
            self.thread.close()


async def wait_on(site: str, job: Callable[[], T]) -> T:
    """Run `job` on a thread of its own, or raise `TooManyWaitingError`."""
    thread = _RequestThread(site)
    with ExitStack() as cleanup:
        cleanup.callback(thread.close)
        result = await asyncio.wrap_future(thread.submit(job))
        if isinstance(result, WaitingStream):
            result.thread = thread
            cleanup.pop_all()
        return result


def start_waiting(site: str, job: Callable[[], object]) -> None:
    """As `wait_on`, for a job that goes on after its request has been answered."""
    thread = _RequestThread(site)
    thread.submit(job)
    thread.close()


def waits_on(site: Callable[..., str]) -> Callable[[Callable[..., T]], Callable[..., Awaitable[T]]]:
    """Mark a blocking route as one that fetches. It goes below the router's decorator.

    `site` takes the route's arguments by name, and names what the request waits on, in words that
    a refusal can show. It may read the catalog, but must not fetch.
    """

    def decorate(route: Callable[..., T]) -> Callable[..., Awaitable[T]]:
        @wraps(route)
        async def run(**arguments: Any) -> T:
            name = await run_in_threadpool(site, **arguments)
            return await wait_on(name, partial(route, **arguments))

        return run

    return decorate
