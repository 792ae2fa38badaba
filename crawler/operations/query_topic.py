"""One query to all of a topic's forms at once."""

import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from queue import Empty, SimpleQueue

from crawler.attributes.lexicon import lexicon_of
from crawler.attributes.model import KEYWORDS, ValueType
from crawler.attributes.topics import ANY, builtin_topics, topic_name
from crawler.catalog.model import Entry, Query
from crawler.catalog.store import Catalog
from crawler.errors import FormscoutError, InputError, NotFoundError
from crawler.operations.catalog import forms_by_topic, iter_forms
from crawler.operations.query import Event, Events, query_form
from crawler.querying.criteria import checked, meanings
from crawler.querying.fitting import CriteriaFit, fit, offers
from crawler.querying.model import Criteria, SourcedRecord, SourceReport
from crawler.querying.safety import NotAllowedError, check_submission
from crawler.querying.samples import PRESENTATION
from crawler.settings import Settings, flag

MAX_CONSIDERED = 2000  # of a topic's forms

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TopicField:
    """An attribute that some of a topic's forms ask for."""

    name: str
    type: ValueType  # the commonest
    sources: int
    options: tuple[str, ...]  # the commonest first


def topic_forms(catalog: Catalog, topic: str) -> list[Entry]:
    """Under `any`, the forms of every topic."""
    name = topic_name(topic)
    with closing(iter_forms(catalog, Query(topic=None if name == ANY.name else name))) as found:
        entries = list(islice(found, MAX_CONSIDERED))
    if not entries:
        known = ", ".join(forms_by_topic(catalog)) or "none"
        raise NotFoundError(f"The catalog has no forms under {name!r}. Its topics: {known}.")
    return entries


def topic_fields(entries: Sequence[Entry]) -> list[TopicField]:
    """Keywords first, and then by how many of the forms ask for each."""
    types: defaultdict[str, Counter[ValueType]] = defaultdict(Counter)
    options: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for attribute in (each for entry in entries for each in entry.reading.attributes):
        if attribute.name not in PRESENTATION:
            types[attribute.name][attribute.type] += 1
            options[attribute.name].update(attribute.options)
    fields = [
        TopicField(
            name,
            counts.most_common(1)[0][0],
            counts.total(),
            tuple(text for text, _ in options[name].most_common(100)),
        )
        for name, counts in types.items()
    ]
    return sorted(fields, key=lambda field: (field.name != KEYWORDS, -field.sources))


def plan_topic(
    catalog: Catalog, topic: str, criteria: Criteria, settings: Settings, *, strict: bool = False
) -> tuple[list[tuple[Entry, CriteriaFit]], list[SourceReport]]:
    """The forms to ask, best fit first, and a report on each of the others."""
    wanted = {name: values for name, values in checked(criteria).items() if "".join(values).strip()}
    entries = topic_forms(catalog, topic)
    free_text = _check_names(topic_name(topic), entries, list(wanted))
    fits = [(entry, fit(entry.reading, wanted, free_text)) for entry in entries]
    fits.sort(key=lambda pair: (len(pair[1].not_taken), pair[0].obstacle is not None, pair[0].id))
    asked: list[tuple[Entry, CriteriaFit]] = []
    skipped = []
    for entry, its in fits:
        why = _why_not(entry, its, settings, strict=strict)
        if not why and len(asked) >= settings.max_sources:
            why = f"{len(asked):,} forms are asked already ({flag('max_sources')})."
        if why:
            not_taken = dict.fromkeys(its.not_taken, "It does not ask for that.")
            not_taken |= {n: w for n, w in its.not_taken.items() if offers(entry.reading, n)}
            skipped.append(
                SourceReport(entry.id, entry.site, "skipped", detail=why, not_taken=not_taken)
            )
        else:
            asked.append((entry, its))
    return asked, skipped


def _check_names(topic: str, entries: Sequence[Entry], names: Sequence[str]) -> set[str]:
    """Gives the attributes whose values are free words."""
    own = next((each for each in builtin_topics() if each.name == topic), ANY)
    fields = topic_fields(entries)
    valid = dict.fromkeys([*(field.name for field in fields), *lexicon_of(own).own])
    if not names:
        raise InputError(f"Give a criterion, as ATTRIBUTE=VALUE. Attributes: {', '.join(valid)}.")
    for name in names:
        known = not valid.keys().isdisjoint(meanings(name, topic))
        if not known and not any(offers(entry.reading, name) for entry in entries):
            raise InputError(
                f"No form of {topic} has an attribute {name!r}. Attributes: {', '.join(valid)}."
            )
    free_text = {field.name for field in fields if field.type == "text"}
    free_text |= {each.name for each in own.attributes if not each.values}
    return {
        name for name in free_text if lexicon_of(own).holds.get(name) in (None, "anything", "place")
    }


def _why_not(entry: Entry, its: CriteriaFit, settings: Settings, *, strict: bool) -> str:
    if not its.criteria:
        return "It can take none of the criteria."
    if strict and its.not_taken:
        return "It cannot take all of the criteria."
    try:
        check_submission(entry.reading.form, settings)
    except NotAllowedError as error:
        return str(error)
    return ""


def query_topic(
    catalog: Catalog, topic: str, criteria: Criteria, settings: Settings, *, strict: bool = False
) -> Events:
    """Records as they arrive, each once, and a report as each source ends.

    With `strict`, only the forms that can take every criterion are asked.
    """
    asked, skipped = plan_topic(catalog, topic, criteria, settings, strict=strict)
    by_site: defaultdict[str, list[tuple[Entry, CriteriaFit]]] = defaultdict(list)
    for entry, its in asked:
        by_site[entry.site].append((entry, its))

    def ask_site(site: str) -> Iterator[Event]:
        # In turn, since a site is sent one request at a time.
        for entry, its in by_site[site]:
            yield from _ask(catalog, entry, its, settings)

    with closing(_at_once(ask_site, [*by_site], settings.concurrency)) as events:
        yield from _merged(events)
    yield from skipped


def _ask(catalog: Catalog, entry: Entry, its: CriteriaFit, settings: Settings) -> Iterator[Event]:
    try:
        for event in query_form(catalog, entry.id, its.criteria, settings):
            if isinstance(event, SourcedRecord):
                yield replace(event, not_taken=tuple(its.not_taken))
            else:
                yield replace(event, not_taken=its.not_taken)
    except FormscoutError as error:
        yield SourceReport(
            entry.id, entry.site, "failed", detail=str(error), not_taken=its.not_taken
        )
    except Exception:  # one site's odd page must not cost the user all the others
        log.exception("Form %s could not be read.", entry.id)
        yield SourceReport(entry.id, entry.site, "failed", detail="Its reply could not be read.")


def _merged(events: Iterator[Event]) -> Iterator[Event]:
    first_source: dict[object, int] = {}
    repeated: Counter[int] = Counter()
    for event in events:
        if isinstance(event, SourceReport):
            yield replace(event, repeated=repeated[event.form])
            continue
        key = event.record.url or (event.site, event.record.text)
        if first_source.setdefault(key, event.form) == event.form:
            yield event
        else:
            repeated[event.form] += 1


def _at_once(work: Callable[[str], Iterator[Event]], sites: Sequence[str], most: int) -> Events:
    waiting: SimpleQueue[str] = SimpleQueue()
    arrived: SimpleQueue[Event | None] = SimpleQueue()  # None when a thread ends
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
    running = min(most, len(sites))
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
