"""Keeping a crawl's work off the event loop, where a stall would look like a site's timeout.

A crawl is written as coroutines that `off_loop` runs, one step at a time, on a single thread. They
may parse and write to the catalog freely, and need no locks. Their only way to wait is `on_loop`.
Each coroutine has at most one step queued for the thread, so a slow catalog holds back fetching.
"""

import asyncio
import os
import time
import types
from collections.abc import Awaitable, Callable, Coroutine, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import cache, partial
from typing import Any, ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")

_thread = cache(lambda _process: ThreadPoolExecutor(1, "crawl"))  # a fork needs its own
_task: ContextVar[asyncio.Task[Any] | None] = ContextVar("task")
_busy = 0.0


async def off_loop(
    work: Callable[P, Coroutine[Any, Any, T]], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Await this on the loop. If it is cancelled, `work` is cancelled at its next `on_loop`."""
    context, steps = copy_context(), work(*args, **kwargs)
    context.run(_task.set, asyncio.current_task())
    step = partial(steps.send, None)
    while True:
        running = _thread(os.getpid()).submit(context.run, _advance, step)
        cancelled = await _wait_out(running)
        finished, value = running.result()
        if finished and cancelled:
            raise cancelled
        if finished:
            return cast(T, value)
        try:
            step = (
                partial(steps.throw, cancelled) if cancelled else partial(steps.send, await value())
            )
        except (Exception, asyncio.CancelledError) as error:
            step = partial(steps.throw, error)


@types.coroutine
def on_loop(
    work: Callable[P, Awaitable[T]], *args: P.args, **kwargs: P.kwargs
) -> Generator[Any, T, T]:
    """Await this under `off_loop`. The thread does other work until the result has come."""
    return (yield partial(work, *args, **kwargs))


def own_task() -> asyncio.Task[Any]:
    """The task that awaits the running `off_loop`."""
    task = _task.get()
    assert task
    return task


def cancel(task: asyncio.Task[Any]) -> None:
    task.get_loop().call_soon_threadsafe(task.cancel)


def busy_seconds() -> float:
    """How long the thread has worked, or waited for the catalog or a core, in all."""
    return _busy


def _advance(step: Callable[[], Any]) -> tuple[bool, Any]:
    global _busy
    started = time.monotonic()
    try:
        return False, step()
    except StopIteration as end:
        return True, end.value
    finally:
        _busy += time.monotonic() - started


async def _wait_out(step: Future[Any]) -> asyncio.CancelledError | None:
    """A thread cannot be interrupted, so a cancellation waits for the step's end."""
    loop, ended, cancelled = asyncio.get_running_loop(), asyncio.Event(), None
    step.add_done_callback(lambda _: loop.call_soon_threadsafe(ended.set))
    while not ended.is_set():
        try:
            await ended.wait()
        except asyncio.CancelledError as error:
            cancelled = error
    return cancelled
