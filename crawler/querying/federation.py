"""Asking many sources at once."""

import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue
from typing import TypeVar

from crawler.errors import FormscoutError
from crawler.querying.completeness import Completeness, stopped_by
from crawler.querying.model import Event, Events, SourcedRecord, SourceReport

T = TypeVar("T")

_AT_ONCE = 16  # sites, each on a thread, unless the user says how many

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Question:
    """One source's part in a query of many."""

    form: int
    site: str
    ask: Callable[[], Iterator[Event]]
    not_taken: Mapping[str, str]  # the criteria that it is not asked, and why


def ask_all(questions: Sequence[Question], concurrency: int) -> Events:
    """Records as they arrive, each once, and a report as each source ends or fails."""
    by_site: defaultdict[str, list[Question]] = defaultdict(list)
    for question in questions:
        by_site[question.site].append(question)

    def ask_site(site: str) -> Iterator[Event]:
        # In turn, since a site is sent one request at a time.
        for question in by_site[site]:
            yield from _answer(question)

    with closing(at_once(ask_site, [*by_site], concurrency)) as events:
        yield from merged(events)


def passing_over(offset: int, events: Events) -> Events:
    """One source's answer, without its first records."""
    with closing(events):
        for at, event in enumerate(events):
            if at >= offset or isinstance(event, SourceReport):
                yield event


def with_not_taken(event: Event, not_taken: Mapping[str, str]) -> Event:
    if isinstance(event, SourcedRecord):
        return replace(event, not_taken=(*not_taken, *event.not_taken))
    return replace(event, not_taken={**not_taken, **event.not_taken})


def _answer(question: Question) -> Iterator[Event]:
    given = 0
    try:
        for event in question.ask():
            given += isinstance(event, SourcedRecord)
            yield with_not_taken(event, question.not_taken)
        return
    except FormscoutError as error:
        failure = stopped_by(error)
    except Exception:  # one site's odd page must not cost the user all the others
        log.exception("Form %s could not be read.", question.form)
        failure = Completeness(False, "Its reply could not be read.")
    yield SourceReport(
        question.form, question.site, "failed", given, failure, not_taken=question.not_taken
    )


def merged(events: Iterator[Event]) -> Events:
    """Without the records that another source has given already."""
    first_source: dict[object, int] = {}
    repeated: Counter[int] = Counter()
    for event in events:
        if isinstance(event, SourceReport):
            yield replace(event, repeated=event.repeated + repeated[event.form])
            continue
        key = event.record.url or (event.site, event.record.text)
        if first_source.setdefault(key, event.form) == event.form:
            yield event
        else:
            repeated[event.form] += 1


def at_once(
    work: Callable[[str], Iterator[T]], sites: Sequence[str], most: int
) -> Generator[T, None, None]:
    """What the work on each site gives, as it comes."""
    waiting: SimpleQueue[str] = SimpleQueue()
    arrived: SimpleQueue[T | None] = SimpleQueue()  # None when a thread ends
    abandoned = threading.Event()

    def run() -> None:
        try:
            while not abandoned.is_set():
                for event in work(waiting.get_nowait()):
                    arrived.put(event)
                    if abandoned.is_set():
                        return
        except Empty:
            return
        finally:
            arrived.put(None)

    for site in sites:
        waiting.put(site)
    running = min(most or _AT_ONCE, len(sites))
    for _ in range(running):  # daemons, so that Ctrl-C does not wait for a slow site
        threading.Thread(target=run, name="query", daemon=True).start()
    try:
        while running:
            if (event := arrived.get()) is None:
                running -= 1
            else:
                yield event
    finally:
        abandoned.set()
