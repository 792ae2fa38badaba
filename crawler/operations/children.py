"""Child processes that run crawls, and do not outlive their parent.

A child stops its crawl when its standard input closes. Unlike a signal, that reaches it even if
the parent is killed, and cannot count as a second Ctrl-C.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from crawler.settings import Settings, variable

_SECONDS_TO_STOP = 20.0

_catalog_of: dict[subprocess.Popen[bytes], str] = {}


def spawn_crawl(crawl_id: int, settings: Settings) -> subprocess.Popen[bytes]:
    """Run a begun crawl in a child process. Secrets reach it through its environment."""
    secrets = {variable(name): value for name, value in settings.secrets().items()}
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", "crawler.operations.crawl", str(crawl_id)],
        env=os.environ | secrets,
        stdin=subprocess.PIPE,
        start_new_session=True,
    )
    _catalog_of[child] = settings.db
    threading.Thread(target=_reap, args=(child,), daemon=True).start()
    return child


@contextmanager
def stopping_children(db: str) -> Iterator[None]:
    """At the block's end, stop the children that crawl into `db`, and let them save their work."""
    try:
        yield
    finally:
        children = [child for child, its in _catalog_of.copy().items() if its == db]
        for child in children:
            _dismiss(child)
        deadline = time.monotonic() + _SECONDS_TO_STOP
        for child in children:
            with suppress(subprocess.TimeoutExpired):
                child.wait(deadline - time.monotonic())
            child.kill()


def on_dismissal(stop: Callable[[], None]) -> threading.Event:
    """In a child: set the event and call `stop`, once the parent has ended or says so."""
    dismissed = threading.Event()

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        dismissed.set()
        stop()

    threading.Thread(target=watch, daemon=True).start()
    return dismissed


def _reap(child: subprocess.Popen[bytes]) -> None:
    child.wait()
    _dismiss(child)
    del _catalog_of[child]


def _dismiss(child: subprocess.Popen[bytes]) -> None:
    if child.stdin:
        child.stdin.close()
