"""Whether a list still offers the same choices, though its counts and dates have moved on."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from importlib import import_module

from crawler.forms.model import Option
from crawler.text import fold

Choice = tuple[str, str]  # a value and its text

_NUMBER = r"\d(?:[\d.,'’\s]{0,12}\d)?"
_BRACKETED_COUNT = re.compile(
    rf"\s?[(\[（【][^\d()\[\]]{{0,12}}{_NUMBER}[^\d()\[\]]{{0,20}}[)\]）】]"
)
_TRAILING_COUNT = re.compile(rf"(?<=\D)(?:\s?[-–—:·|]\s?{_NUMBER}(?:\s?[^\W\d]+)?|\s?{_NUMBER})$")
_YEAR = r"(?:19|20)\d\d"
_YEARS = re.compile(rf"(?<!\d){_YEAR}(?!\d)")
_NUMERIC_DATE = re.compile(
    rf"""(?<![\d.])(?: {_YEAR}[-/._]?(?:0[1-9]|1[0-2])(?:[-/._]?[0-3]\d)? | {_YEAR}[-/.]\d\d?
        | (?:[0-3]?\d[-/.]\ ?)?[0-3]?\d[-/.]\ ?{_YEAR} | (?:[0-3]\d)?[0-3]\d{_YEAR}
        | [0-3]?\d([-/.])[0-3]?\d\1\d\d | [0-3]\d/[0-3]\d | [0-3]?\d\.[01]?\d\.
        | {_YEAR}[-\ ]?[QW]\d\d? | (?:Q|K?W)\ ?\d\d?[-/\ ]{_YEAR} )(?!\d)""",
    re.VERBOSE,
)
_UNIX_TIME = re.compile(r"[12]\d{7}00(?:000)?")
_YEAR_OR_SEASON = re.compile(rf"{_YEAR}(?:\s?[-–/]\s?(?:\d\d){{1,2}})?")
_WORDS = re.compile(r"(?:[^\W\d_]|[\u0900-\u097f])+")
_LANGUAGES = (
    "en de fr es pt it nl ru pl cs uk tr sv da nb fi hu ro id el ca bg sk sl hr lt lv et vi"
    " zh ja ko ar he hi"
)
_CALENDAR = (
    "january february march april may june july august september october november december"
    " monday tuesday wednesday thursday friday saturday sunday"
)
_RECENT = 15  # years: a list that ends earlier does not follow the calendar
_LONGEST = 200


def same_choices(old: Sequence[Option], new: Sequence[Option]) -> bool:
    before, after = ({(o.value, o.text) for o in options} for options in (old, new))
    if before == after:
        return True
    before, after = _uncounted(before), _uncounted(after)
    return before == after or _rolled_forward(before, after) or _are_days_of_month(before, after)


def without_count(text: str) -> str:
    """`Fiction (132)` gives `Fiction`."""
    return _BRACKETED_COUNT.sub("", text[:_LONGEST]).strip() + text[_LONGEST:]


def _uncounted(choices: set[Choice]) -> set[Choice]:
    """A number is no count if it tells two choices apart, or is a part of the value."""
    texts = {text for _, text in choices}
    plain = {text: without_count(text) for text in texts}
    if all(text == plain[text] for text in texts):
        plain = {text: _TRAILING_COUNT.sub("", text[:_LONGEST]) for text in texts}
        counted = [text for text in texts if text != plain[text]]
        if len(counted) < max(2, len(texts) - 1) or any(_is_date(("", t)) for t in counted):
            return choices
        if any(value == text for value, text in choices if value):
            return choices
    if len(set(plain.values())) < len(texts):
        return choices
    return {(plain[text] if value == text else value, plain[text]) for value, text in choices}


def _rolled_forward(before: set[Choice], after: set[Choice]) -> bool:
    """Only dates came and went, and the list reaches no further back, nor lost years of range."""
    if not all(map(_is_date, before ^ after)):
        return False
    dates = [list(filter(_is_date, choices)) for choices in (before, after)]
    if not all(dates):
        return False
    old, new = map(_years, dates)
    if not old or not new:
        return True
    start, end = min(new) - min(old), max(new) - max(old)
    return max(old) >= date.today().year - _RECENT and 0 <= start <= end + 1 and end >= 0


def _are_days_of_month(*lists: set[Choice]) -> bool:
    """All of a month's days, or those that are left of it."""
    for choices in lists:
        days = sorted(int(text) for _, text in choices if text.isdecimal() and len(text) <= 2)
        if not days or not 28 <= days[-1] <= 31 or days != list(range(days[0] or 1, days[-1] + 1)):
            return False
    return all(text.isdecimal() for _, text in lists[0] ^ lists[1])


def _years(choices: Iterable[Choice]) -> list[int]:
    return [int(year) for choice in choices for year in _YEARS.findall(" ".join(choice))]


def _is_date(choice: Choice) -> bool:
    value, text = choice
    if len(text) > _LONGEST:
        return False
    if _UNIX_TIME.fullmatch(value) or (len(value) >= 8 and _is_whole_date(value)):
        return True
    words = {word for word in _WORDS.findall(fold(text)) if len(word) > 1 or not word.isascii()}
    names, fillers = _calendar_words()
    if not words - names - fillers - {"kw"}:
        shaped = _NUMERIC_DATE.search(text) or _YEAR_OR_SEASON.fullmatch(text)
        return bool(shaped or words & names or (words and _YEARS.search(text)))
    return False


def _is_whole_date(value: str) -> bool:
    found = _NUMERIC_DATE.match(value)
    return bool(found and len(found[0]) >= 8 and value[found.end() :][:1] in ("", "T", " "))


@cache
def _calendar_words() -> tuple[frozenset[str], frozenset[str]]:
    """The names of months and days, and the other words that a date may have, from dateparser."""
    names: list[str] = ["月 日 월 일"]
    fillers: list[str] = ["st nd rd th er de of"]
    for language in _LANGUAGES.split():
        info = import_module(f"dateparser.data.date_translation_data.{language}").info
        names += (name for key in _CALENDAR.split() for name in info[key])
        fillers += (name for key in ("year", "month", "week", "skip") for name in info.get(key, ()))
        relative = info["relative-type"]
        fillers += (name for key in ("0 day ago", "in 1 day") for name in relative.get(key, ()))
    first, second = (frozenset(_WORDS.findall(fold(" ".join(each)))) for each in (names, fillers))
    return first, second
