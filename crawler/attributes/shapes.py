"""Whether a field takes a date, a time, a place or a number, and which part of one."""

import re
from collections.abc import Callable, Sequence
from typing import cast

from crawler.attributes.clues import Clue, Shape
from crawler.attributes.field_words import BOUNDS, CALENDAR, ENDS, HOLDS, MONTHS, TIMES
from crawler.attributes.topics import Holds
from crawler.attributes.words import Phrases
from crawler.forms.model import Field
from crawler.text import fold

_BY_TYPE: dict[str, Holds] = {
    **dict.fromkeys(("date", "datetime-local", "month", "week"), "date"),
    **dict.fromkeys(("number", "range"), "number"),
    "time": "time",
}
_DATE = re.compile(r"\b(?:\d{1,4}|([a-z])\1{1,3})([./-])(?:\d\d?|mmm?|dd|[a-z]{3})\2\w{2,4}\b")
_TIME = re.compile(r"\d\d?(?:[:h]\d\d|\s?[ap]\.?m\b)")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d$")
_NUMBER = re.compile(r"\W{0,3}\d[\d\s.,']*(?:\D{0,12})$")
_AIRPORT = re.compile(r".*\([a-z]{3}\)")
_MONTH_NAME = re.compile(r"[^\W\d]{3}")
_DIGIT = re.compile(r"\d")
_UNITS = CALENDAR.words
_MONEY = re.compile(r"[$£€¥₹₽]|\d ?(?:EUR|USD|GBP|CHF|kr|zł)\b")
_SAMPLE = 32


def shape_of(field: Field, clues: Sequence[Clue], choices: Sequence[str]) -> Shape:
    """`clues` come most trusted first."""
    own = [c for c in clues if c.source != "group" and (len(c.words) <= 6 or not c.visible)]
    holds, calendar = _by_control(field, [fold(text[:60]) for text in choices[:_SAMPLE]])
    # A search box is no date because a library gave it the id `dt-search`.
    trusted = [c for c in own if c.visible or field.type != "search" or "search" not in c.words]
    stated = _first_meaning(HOLDS, trusted, prefer="time")
    if stated == "date" and len(choices) > 2 and not any(map(_DIGIT.search, choices[:_SAMPLE])):
        stated = ""
    if holds == "anything" or (holds == "number" and stated in ("date", "time")):
        holds = cast(Holds, stated or holds)
    if holds == "date" and not calendar:
        calendar = _first_meaning(CALENDAR, own[::-1])  # a label is often that of the whole date
        calendar = "" if field.type in _BY_TYPE and field.type != "number" else calendar
    money = any(map(_MONEY.search, (field.label[:60], field.placeholder[:60], *choices[1:3])))
    return Shape(holds, calendar, *_bound(own), money)


def _bound(clues: Sequence[Clue]) -> tuple[str, bool]:
    """Which end of a range, and whether surely so. The field's own label outranks its name."""
    label = [clue for clue in clues if clue.source == "label"]
    sure = _first_meaning(BOUNDS, [*label, *clues[::-1]])
    seen = _first_meaning(BOUNDS, label) or _first_meaning(ENDS, label)
    return seen or sure or _first_meaning(ENDS, clues[::-1]), bool(sure)


def _by_control(field: Field, choices: list[str]) -> tuple[Holds, str]:
    if field.type in _BY_TYPE:
        return _BY_TYPE[field.type], ""
    if not field.options:
        shown = fold(f"{field.placeholder[:60]} {field.value[:60]} {field.label[:60]}")
        return "date" if _DATE.search(shown) else "anything", ""

    def mostly(test: Callable[[str], object], at_least: int = 2) -> bool:
        return sum(1 for text in choices if test(text)) >= max(at_least, 0.7 * len(choices))

    kinds: tuple[tuple[Holds, str, Callable[[], bool]], ...] = (
        ("date", "day", lambda: 28 <= len(field.options) <= 33 and _counts_days(choices)),
        ("date", "year", lambda: mostly(_YEAR.match)),
        ("date", "", lambda: mostly(_DATE.search)),
        ("date", "month", lambda: mostly(_names_month, 6) and not mostly(_TIME.search)),
        ("time", "", lambda: mostly(lambda text: _TIME.match(text) or text in TIMES)),
        ("number", "", lambda: mostly(_NUMBER.match)),
        ("place", "", lambda: mostly(_AIRPORT.match)),
    )
    return next(((holds, part) for holds, part, fits in kinds if fits()), ("anything", ""))


def _counts_days(choices: list[str]) -> bool:
    numbers = [text.lstrip("0") for text in choices if text.isdigit()]
    return numbers[:1] == ["1"] and "31" in numbers


def _names_month(text: str) -> bool:
    return bool((start := _MONTH_NAME.search(text)) and start[0] in MONTHS)


def _first_meaning(phrases: Phrases[str], clues: Sequence[Clue], prefer: str = "") -> str:
    """The meaning found in the first clue that has exactly one."""
    for clue in clues:
        # Calendar words are not stemmed: `days` is a count, and `day` a part of a date.
        pairs = zip(clue.stems, clue.words, strict=True)
        meant = phrases.meant([word if key in _UNITS else key for key, word in pairs])
        if len(meant) == 1:
            return meant[0]
        if prefer in meant and not clue.visible:
            return prefer
    return ""
