"""Cross-matching: where on its page an entry's title, date and author stand."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import islice
from typing import get_args

from lxml import etree

from crawler.addons.posts.extract.dates import zoned_time
from crawler.addons.posts.extract.filters import filter_of
from crawler.addons.posts.extract.model import DateOrder, FeedEntry, Property, Rule
from crawler.addons.posts.extract.rules import MAX_LINE, OWN_TEXT, RuleExtractor, linked_data
from crawler.addons.posts.extract.text import words
from crawler.pages.text import Element

_ATTRIBUTES = ("content", "datetime", "title", "alt")
_NO_VALUES = frozenset({"pre", "script", "style", "svg", "template", "select"})
_MOST_ELEMENTS = 20_000
_MOST_MATCHES = 25  # of one value on one page
_MOST_CHILDREN = 30
_A_DAY_OFF = 0.8  # the feed and the page may tell time in different zones
_JOINING = frozenset({"and", "und", "et"})

_words = lru_cache(maxsize=4096)(words)  # many rules give the same few values


def agreement(wanted: Property, value: str | None, entry: FeedEntry) -> float:
    """How far a title, date or author is the feed's, from 0 to 1."""
    if not value:
        return 0.0
    if wanted == "date" and entry.published:
        days = abs((date.fromisoformat(value) - entry.published.date()).days)
        return {0: 1.0, 1: _A_DAY_OFF}.get(days, 0.0)
    if wanted == "title":
        return float(_words(value) == _words(entry.title))
    return float(set(_words(value)) - _JOINING == set(_words(entry.author)) - _JOINING)


def candidates(wanted: Property, entry: FeedEntry, extractor: RuleExtractor) -> Iterator[Rule]:
    """Each place that has the entry's value gives a filter, and each filter several rules."""
    whole_page = [Rule(wanted, "json-ld", key) for key in linked_data(extractor.page)]
    for rule in whole_page + [Rule(wanted, "url", "")] * (wanted == "date"):
        yield from _readings(rule, extractor.line(rule), entry, extractor)
    matches = []
    for element, attribute in _places(extractor.page.root):
        line = extractor.line_of(element, attribute, wanted)
        if found := list(_readings(Rule(wanted, "tag", "", attribute), line, entry, extractor)):
            matches.append((len(line), element, found))
    for _, element, found in sorted(matches, key=lambda match: match[0])[:_MOST_MATCHES]:
        for kind, selector in filter_of(element):
            yield from (replace(rule, kind=kind, selector=selector) for rule in found)


def _places(root: Element) -> Iterator[tuple[Element, str]]:
    """Each short text and each attribute that may hold a value."""
    lengths: dict[Element, int] = {}
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in islice(walk, 2 * _MOST_ELEMENTS):
        if element.tag in _NO_VALUES:
            lengths[element] = MAX_LINE * (element.tag == "pre")
            walk.skip_subtree()
        elif event == "end":
            texts = (element.text, *(child.tail for child in element))
            own = sum(len(text.strip()) for text in texts if text)
            lengths[element] = own + sum(lengths.pop(child) for child in element)
            if 0 < lengths[element] < MAX_LINE and len(element) <= _MOST_CHILDREN:
                yield element, ""
            if 0 < own < min(lengths[element], MAX_LINE):
                yield element, OWN_TEXT
            yield from ((element, name) for name in _ATTRIBUTES if element.get(name))


def _readings(rule: Rule, line: str, entry: FeedEntry, extractor: RuleExtractor) -> Iterator[Rule]:
    """The variants of `rule` that get the entry's value out of `line`."""
    if rule.property != "date":
        value = entry.title if rule.property == "title" else entry.author
        if agreement(rule.property, line, entry):
            yield rule
        elif (start := line.lower().find(value.lower())) >= 0:
            yield from _trimmed(rule, line[:start], line[start + len(value) :])
    elif entry.published and f"{entry.published.year % 100:02}" in line:
        rule = replace(rule, utc_offset=_other_zone(line, entry.published))
        orders: dict[date | None, list[DateOrder]] = {}
        for order in get_args(DateOrder):
            day = extractor.date_in(line, replace(rule, date_order=order))
            orders.setdefault(day, []).append(order)
        for day, alike in orders.items():
            if day and agreement("date", day.isoformat(), entry):
                telling = alike if len(orders) > 1 else alike[:1]
                yield from (replace(rule, date_order=order) for order in telling)


def _trimmed(rule: Rule, before: str, after: str) -> Iterator[Rule]:
    """Rules that cut a value out by all the text around it, or by the nearest word or sign."""
    last, first = re.search(r"(?:\w+\W*|\S+\s*)$", before), re.match(r"\s*(?:\w+|\S)", after)
    befores = dict.fromkeys([before.strip(), last[0].strip() if last else "", *before.split()[-1:]])
    afters = dict.fromkeys([after.strip(), first[0].strip() if first else ""])
    return (replace(rule, before=start, after=end) for start in befores for end in afters)


def _other_zone(line: str, published: datetime) -> int | None:
    moment, offset = zoned_time(line), published.utcoffset()
    if moment and offset is not None and moment.utcoffset() != offset:
        minute = timedelta(minutes=1)
        return offset // minute if abs(moment - published) < minute else None
    return None
