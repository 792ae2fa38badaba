"""Answers to the pages' queries, kept in memory so that their addresses can be opened again."""

import secrets
import threading
from collections import Counter, OrderedDict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime

from starlette.datastructures import QueryParams

from crawler.catalog.model import Entry
from crawler.catalog.schema import now
from crawler.errors import NotFoundError
from crawler.operations.query_topic import query_forms
from crawler.querying.completeness import Cause
from crawler.querying.fitting import CriteriaFit
from crawler.querying.model import SourcedRecord, SourceReport
from crawler.service.feature import Service
from crawler.service.waiting import start_waiting

FIRST_RECORDS = 100  # from each source
MOST_ANSWERS = 200
MOST_RECORDS = 50_000  # in all the answers together

_GROWTH = 3  # of the limit, at each "more": the earlier pages have to be read again

Asked = Sequence[tuple[Entry, CriteriaFit]]


@dataclass(frozen=True)
class Progress:
    """An answer as it stands."""

    records: Sequence[SourcedRecord]
    reports: Sequence[SourceReport]  # the sources that have ended, and those not asked
    waiting: Sequence[tuple[Entry, int]]  # the others, each with its records so far
    limit: int
    may_go_on: bool  # the service allows a higher limit
    can_get_more: bool
    asked_at: datetime


class KeptAnswer:
    """It fills on a thread of its own, while any number of requests read it."""

    def __init__(
        self,
        service: Service,
        home: str,
        sites: str,
        typed: QueryParams,
        asked: Asked,
        skipped: Sequence[SourceReport],
    ) -> None:
        self.id = secrets.token_urlsafe(9)
        self.home = home  # the page of the form or topic that was asked
        self.settled = threading.Event()  # set while no source is being asked
        self.typed = typed
        self.settled.set()
        self._service = service
        self._sites = sites
        self._asked = asked
        self._asked_at = now()
        self._lock = threading.Lock()
        self._limit = 0
        self._records: dict[object, SourcedRecord] = {}
        self._reports = {report.form: report for report in skipped}

    def __len__(self) -> int:
        return len(self._records)

    def read_on(self, limit_seen: int = 0) -> None:
        """Ask the sources that may have more. A second press of the same button does nothing."""
        with self._lock:
            if limit_seen != self._limit or not (asked := self._unfinished()):
                return
            limit = min(self._limit * _GROWTH or FIRST_RECORDS, self._service.settings.max_records)
            start_waiting(self._sites, lambda: self._read(asked, limit))
            self.settled.clear()
            self._limit = limit
            for entry, _ in asked:
                self._reports.pop(entry.id, None)

    def progress(self) -> Progress:
        with self._lock:
            records = list(self._records.values())
            counts = Counter(found.form for found in records)
            waiting = [(e, counts[e.id]) for e, _ in self._asked if e.id not in self._reports]
            reports, more = list(self._reports.values()), bool(self._unfinished())
            may_go_on = self._limit < self._service.settings.max_records
            return Progress(records, reports, waiting, self._limit, may_go_on, more, self._asked_at)

    def _unfinished(self) -> Asked:
        if not self._limit:
            return self._asked
        if not self.settled.is_set() or self._limit >= self._service.settings.max_records:
            return ()
        cut = {r.form for r in self._reports.values() if r.completeness.cause is Cause.RECORD_LIMIT}
        return [(entry, fit) for entry, fit in self._asked if entry.id in cut]

    def _read(self, asked: Asked, limit: int) -> None:
        settings = replace(self._service.settings, max_records=limit)
        try:
            with closing(query_forms(self._service.catalog, asked, settings)) as events:
                for event in events:
                    with self._lock:
                        if isinstance(event, SourceReport):
                            self._reports[event.form] = event
                        else:
                            self._records.setdefault((event.site, event.record.key), event)
        finally:
            with self._lock:
                self.settled.set()


class KeptAnswers:
    """Those that were opened longest ago make room."""

    def __init__(self) -> None:
        self._answers: OrderedDict[str, KeptAnswer] = OrderedDict()
        self._lock = threading.Lock()

    def keep(self, answer: KeptAnswer) -> None:
        with self._lock:
            kept = self._answers
            while len(kept) >= MOST_ANSWERS or sum(map(len, kept.values())) > MOST_RECORDS:
                kept.popitem(last=False)
            kept[answer.id] = answer

    def find(self, answer_id: str, home: str = "") -> KeptAnswer:
        with self._lock:
            if (answer := self._answers.get(answer_id)) is None or home not in ("", answer.home):
                raise NotFoundError("These results are no longer kept. Search again for them.")
            self._answers.move_to_end(answer_id)
            return answer
