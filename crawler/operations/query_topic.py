"""One query to all of a topic's forms at once."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Container, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from operator import itemgetter
from typing import Any

from crawler.attributes.lexicon import lexicon_of
from crawler.attributes.model import KEYWORDS, ValueType
from crawler.attributes.topics import ANY, builtin_topics, topic_name
from crawler.catalog.model import Entry, Query
from crawler.catalog.search import stream_attributes
from crawler.catalog.store import Catalog
from crawler.errors import InputError, NotFoundError
from crawler.forms.model import Form
from crawler.operations.catalog import forms_by_topic, iter_forms
from crawler.operations.query import query_form
from crawler.querying.completeness import Cause, Completeness, stopped_by
from crawler.querying.federation import Question, ask_all, merged, passing_over
from crawler.querying.fitting import CriteriaFit, fit, free_text_of, offers
from crawler.querying.model import Events, SourceReport
from crawler.querying.twins import find_twins, leaves_doubt, preference
from crawler.settings import Settings
from crawler.sources.criteria import CANNOT_SEARCH, Criteria, checked, meanings
from crawler.sources.kinds import kind_of
from crawler.sources.safety import NotAllowedError
from crawler.sources.samples import PRESENTATION

MAX_LISTED = 2000  # reports on forms that were not asked
_MAX_COUNTED = 50_000  # different attributes, or options, that are kept in memory
_MAX_SUGGESTED = 100  # attributes in an error's message
_OPTIONS_SHOWN = 100
_TWINS_OF_A_SITE = 4  # room that is kept, so that twins do not use up the limit on sources


@dataclass(frozen=True)
class TopicField:
    """An attribute that some of a topic's forms ask for."""

    name: str
    type: ValueType  # the commonest
    sources: int
    options: tuple[str, ...]  # the commonest first


@dataclass(frozen=True)
class TopicSummary:
    forms: int
    fields: list[TopicField]  # keywords first, and then by how many of the forms ask for each


def topic_forms(catalog: Catalog, topic: str) -> Generator[Entry, None, None]:
    """Under `any`, the forms of every topic. It holds a connection until it ends."""
    return iter_forms(catalog, _forms_of(catalog, topic))


def _forms_of(catalog: Catalog, topic: str) -> Query:
    query = Query(topic=topic_name(topic))
    with closing(iter_forms(catalog, query)) as found:
        if next(found, None):
            return query
    known = ", ".join(forms_by_topic(catalog)) or "none"
    raise NotFoundError(f"The catalog has no forms under {query.topic!r}. Its topics: {known}.")


def summarise_topic(catalog: Catalog, topic: str) -> TopicSummary:
    """What all of a topic's forms ask for."""
    query, forms = _forms_of(catalog, topic), 0
    types: Counter[tuple[str, ValueType]] = Counter()
    options: Counter[tuple[str, str]] = Counter()
    with catalog.reading() as connection:
        for attributes in stream_attributes(connection, query):
            forms += 1
            for each in attributes:
                if each["name"] not in PRESENTATION:
                    types[each["name"], each["type"]] += 1
                    options.update((each["name"], text) for text in each["options"])
            _drop_rarest(types)
            _drop_rarest(options)
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for (name, text), _ in options.most_common():
        texts[name].append(text)
    fields: dict[str, TopicField] = {}
    for (name, kind), number in types.most_common():
        field = fields.get(name) or TopicField(name, kind, 0, tuple(texts[name][:_OPTIONS_SHOWN]))
        fields[name] = replace(field, sources=field.sources + number)
    ordered = sorted(fields.values(), key=lambda field: (field.name != KEYWORDS, -field.sources))
    return TopicSummary(forms, ordered)


def _drop_rarest(counts: Counter[Any]) -> None:
    if len(counts) > _MAX_COUNTED:
        for key, _ in counts.most_common()[_MAX_COUNTED // 2 :]:
            del counts[key]


def plan_topic(
    catalog: Catalog,
    topic: str,
    criteria: Criteria,
    settings: Settings,
    *,
    strict: bool = False,
    among: Container[int] | None = None,
) -> tuple[list[tuple[Entry, CriteriaFit]], list[SourceReport]]:
    """Of all the topic's forms, those to ask, and reports on the others. Both are best fit first.

    Past `MAX_LISTED` reports, the last says how many more forms were not asked.
    """
    wanted = {name: values for name, values in checked(criteria).items() if "".join(values).strip()}
    topic, fields = topic_name(topic), summarise_topic(catalog, topic).fields
    own = next((each for each in builtin_topics() if each.name == topic), ANY)
    valid = dict.fromkeys([*(field.name for field in fields), *lexicon_of(own).own])
    suggestion = f"Attributes: {', '.join(islice(valid, _MAX_SUGGESTED))}."
    if not wanted:
        raise InputError(f"Give a criterion, as ATTRIBUTE=VALUE. {suggestion}")
    for name in wanted:
        if valid.keys().isdisjoint(meanings(name, topic)):
            with closing(topic_forms(catalog, topic)) as entries:
                if not any(offers(entry.reading, name) for entry in entries):
                    raise InputError(f"No form of {topic} has an attribute {name!r}. {suggestion}")
    free_text = free_text_of(own, (each.name for each in fields if each.type == "text"))
    forms = (each for each in topic_forms(catalog, topic) if among is None or each.id in among)
    fits = ((entry, fit(entry.reading, wanted, free_text)) for entry in forms)
    return _choose(fits, settings, strict=strict)


def _choose(
    fits: Iterable[tuple[Entry, CriteriaFit]], settings: Settings, *, strict: bool
) -> tuple[list[tuple[Entry, CriteriaFit]], list[SourceReport]]:
    candidates: list[tuple[Entry, CriteriaFit]] = []
    skipped: list[tuple[tuple[int, bool, int], SourceReport]] = []
    unlisted, most = 0, settings.max_sources
    no_room = Completeness(False, f"{most:,} forms are asked already.", Cause.SOURCE_LIMIT)

    def skip(entry: Entry, its: CriteriaFit, why: Completeness, twin_of: int | None = None) -> None:
        nonlocal unlisted
        not_taken = dict.fromkeys(its.not_taken, "It does not ask for that.")
        not_taken |= {n: w for n, w in its.not_taken.items() if offers(entry.reading, n)}
        report = SourceReport(entry.id, entry.site, "skipped", 0, why, not_taken=not_taken)
        insort(skipped, (_rank(entry, its), replace(report, twin_of=twin_of)), key=itemgetter(0))
        if len(skipped) > MAX_LISTED:
            skipped.pop()
            unlisted += 1

    for entry, its in fits:
        if why := _why_not(entry, its, settings, strict=strict):
            skip(entry, its, why)
            continue
        insort(candidates, (entry, its), key=lambda pair: _rank(*pair))
        if len(candidates) > _TWINS_OF_A_SITE * most:
            skip(*candidates.pop(), no_room)
    asked: list[tuple[Entry, CriteriaFit]] = []
    twins = _twins(candidates)
    for entry, its in candidates:
        if twin := twins.get(entry.id):
            why = Completeness(None, f"It seems to have the same records as form {twin}.")
            skip(entry, its, why, twin)
        elif len(asked) < most:
            asked.append((entry, its))
        else:
            skip(entry, its, no_room)
    reports = [report for _, report in skipped]
    if unlisted:
        note = f"Forms that fit no better, were not asked and are not listed: {unlisted:,}."
        reports[-1] = replace(reports[-1], notes=(note,))
    return asked, reports


def _twins(candidates: Iterable[tuple[Entry, CriteriaFit]]) -> dict[int, int]:
    """Of those that fit equally well and are not known to fail, the better kind is asked."""
    by_site: defaultdict[str, dict[int, Form]] = defaultdict(dict)
    for entry, _ in sorted(
        candidates, key=lambda pair: (_rank(*pair)[:2], preference(pair[0].reading.form))
    ):
        by_site[entry.site][entry.id] = entry.reading.form
    return {k: twin for forms in by_site.values() for k, twin in find_twins(forms).items()}


def _rank(entry: Entry, its: CriteriaFit) -> tuple[int, bool, int]:
    return len(its.not_taken), entry.obstacle is not None, entry.id


def _why_not(
    entry: Entry, its: CriteriaFit, settings: Settings, *, strict: bool
) -> Completeness | None:
    """A form that cannot take the query is no gap in its answer. One that we may not ask is."""
    if entry.reading.form.kind == "oai-pmh":
        return Completeness(None, CANNOT_SEARCH)
    if not its.criteria:
        return Completeness(None, "It can take none of the criteria.")
    if strict and its.not_taken:
        return Completeness(None, "It cannot take all of the criteria.")
    try:
        kind_of(entry.reading.form).check(entry.reading.form, settings)
    except NotAllowedError as error:
        return stopped_by(error) if error.setting else Completeness(None, error.why)
    return None


def query_topic(
    catalog: Catalog,
    topic: str,
    criteria: Criteria,
    settings: Settings,
    *,
    strict: bool = False,
    offset: int = 0,
) -> Events:
    """Records as they arrive, each once, and a report as each source ends.

    With `strict`, only the forms that can take every criterion are asked. A source's twin is
    asked only if that source leaves doubt. The first `offset` records of each are passed over.
    """
    plan = partial(plan_topic, catalog, topic, criteria, settings, strict=strict)

    def answers() -> Events:
        asked, skipped = plan()
        wanting = set()
        with closing(query_forms(catalog, asked, settings, offset)) as events:
            for event in events:
                if isinstance(event, SourceReport) and leaves_doubt(event):
                    wanting.add(event.form)
                yield event
        if twins := {report.form for report in skipped if report.twin_of in wanting}:
            asked, _ = plan(among=twins)
            yield from query_forms(catalog, asked, settings, offset)
        answered = {entry.id for entry, _ in asked}
        yield from (report for report in skipped if report.form not in answered)

    with closing(answers()) as events:
        yield from merged(events)


def query_forms(
    catalog: Catalog,
    asked: Sequence[tuple[Entry, CriteriaFit]],
    settings: Settings,
    offset: int = 0,
) -> Events:
    def ask(entry: Entry, its: CriteriaFit) -> Events:
        return passing_over(offset, query_form(catalog, entry.id, its.criteria, settings))

    questions = [
        Question(entry.id, entry.site, partial(ask, entry, its), its.not_taken)
        for entry, its in asked
    ]
    return ask_all(questions, settings.concurrency)
