"""The server's background work: scheduled crawls, harvests, and the webhook's calls."""

import logging
import threading
from collections.abc import Callable, Mapping
from typing import Self

from crawler.catalog.schema import now
from crawler.catalog.store import Catalog
from crawler.errors import FormscoutError
from crawler.operations.harvest_schedules import start_due_harvests
from crawler.operations.schedules import start_due_crawls
from crawler.service.harvester import Harvester
from crawler.service.webhook import Webhook
from crawler.settings import Settings

log = logging.getLogger(__name__)

_JOIN_SECONDS = 5.0  # at shutdown; a webhook call that is cut short is sent again later


class RepeatedJobs:
    """Runs for the length of a `with` block, each job on a thread so that none delays another."""

    def __init__(self, jobs: Mapping[str, Callable[[], object]], interval: float) -> None:
        self._interval = interval
        self._stopping = threading.Event()
        self._threads = [
            threading.Thread(target=self._repeat, args=(name, job), name=name, daemon=True)
            for name, job in jobs.items()
        ]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join(_JOIN_SECONDS)

    def _repeat(self, name: str, job: Callable[[], object]) -> None:
        """`job` returns something true if it did any work, and there may be more."""
        last_error = None
        while not self._stopping.is_set():
            try:
                busy, last_error = job(), None
            except Exception as error:  # the server must survive a database outage
                if str(error) != last_error:
                    log.error("%s: %s", name, error, exc_info=not isinstance(error, FormscoutError))
                busy, last_error = False, str(error)
            if not busy:
                self._stopping.wait(self._interval)


class Scheduler(RepeatedJobs):
    """All its state is in the catalog."""

    def __init__(self, catalog: Catalog, settings: Settings, interval: float = 1.0) -> None:
        """Raises `InputError` if the webhook's settings are wrong."""
        jobs: dict[str, Callable[[], object]] = {
            "Schedules": lambda: start_due_crawls(catalog, settings, now()),
            "Harvest schedules": lambda: start_due_harvests(catalog, settings, now()),
            "Harvests": Harvester(catalog, settings).start_waiting,
        }
        if settings.webhook_url:
            webhook = Webhook(catalog, settings)
            jobs["Webhook"] = lambda: webhook.deliver(now())
        super().__init__(jobs, interval)
