"""Runs the harvests that wait for the service, and goes on with them after a restart."""

import logging
import threading

from crawler.catalog import harvests
from crawler.catalog.harvests import ACTIVE, Runner
from crawler.catalog.store import Catalog
from crawler.errors import FormscoutError
from crawler.operations.harvest import run_queued
from crawler.settings import Settings

log = logging.getLogger(__name__)

_AT_ONCE = 8


class Harvester:
    """On threads, so that harvests and the service's queries share each host's pace."""

    def __init__(self, catalog: Catalog, settings: Settings) -> None:
        self._catalog, self._settings = catalog, settings
        self._threads: dict[str, threading.Thread] = {}  # by site

    def start_waiting(self) -> None:
        with self._catalog.reading() as connection:
            waiting = harvests.list_harvests(connection, runner=Runner.SERVICE, states=ACTIVE)
        self._threads = {site: each for site, each in self._threads.items() if each.is_alive()}
        for harvest in reversed(waiting):
            if harvest.site not in self._threads and len(self._threads) < _AT_ONCE:
                thread = threading.Thread(target=self._run, args=[harvest.id], daemon=True)
                self._threads[harvest.site] = thread
                thread.start()

    def _run(self, harvest_id: int) -> None:
        try:
            run_queued(self._catalog, harvest_id, self._settings)
        except FormscoutError as error:
            log.error("Harvest %d: %s", harvest_id, error)
