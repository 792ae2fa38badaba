"""A date as the user wrote it, and as a field wants it."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime

from crawler.errors import InputError
from crawler.forms.model import Field, Option
from crawler.sources.choices import listed
from crawler.text import fold

_IN_WORDS = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_NUMERIC = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4})")
_ISO = re.compile(r"(\d{4})(?:[./-](\d\d?)(?:[./-](\d\d?))?)?")
# The letters for day, month and year in English, German, French, Spanish, Italian and Russian.
_UNIT = r"(?:dd?|tt|jj|gg|дд|mmm|mm?|мм|yy(?:yy)?|aa(?:aa)?|jjjj|гггг)"
_PATTERN = re.compile(rf"(?<!\w){_UNIT}([./ -]){_UNIT}(?:\1{_UNIT})?(?!\w)")
_EXAMPLE = re.compile(r"(?<!\d)(\d{1,4})([./-])(\d\d?)\2(\d{1,4})(?!\d)")
_BY_TYPE = {
    "date": "{0:%Y-%m-%d}",
    "month": "{0:%Y-%m}",
    "week": "{0:%G-W%V}",
    "datetime-local": "{0:%Y-%m-%d}T00:00",
}


def read_date(text: str, *, latest: bool = False) -> date | None:
    """A year or a month alone gives its first day, or its `latest`."""
    text = text.strip()
    with suppress(ValueError):
        if iso := _ISO.fullmatch(text):
            year, month = int(iso[1]), int(iso[2] or (12 if latest else 1))
            last = calendar.monthrange(year, month)[1]
            return date(year, month, int(iso[3] or (last if latest else 1)))
        if numeric := _NUMERIC.fullmatch(text):
            day, month = int(numeric[1]), int(numeric[3])
            if numeric[2] != "." and day != month and max(day, month) <= 12:
                raise InputError(f"{text} could have its day or its month first. Use YYYY-MM-DD.")
            day, month = (month, day) if month > 12 else (day, month)
            return date(int(numeric[4]), month, day)
    for spelling in _IN_WORDS:
        with suppress(ValueError):
            return datetime.strptime(
                re.sub(r"(?<=\d)(st|nd|rd|th)|[,.]", "", text), spelling
            ).date()
    return None


def spell_date(day: date, field: Field, unit: str) -> str:
    """The value for a field that takes the whole date or, by `unit`, its day, month or year."""
    if field.options:
        return _option_for(day, field, unit).value
    if field.type in _BY_TYPE:
        return _BY_TYPE[field.type].format(day)
    if unit:
        return f"{getattr(day, unit):02d}"
    for hint in (field.placeholder, field.value, field.label, field.group):
        if spelled := _like(fold(hint[:200]), day):
            return spelled
    return day.isoformat()


def is_pattern(text: str) -> bool:
    return bool(_PATTERN.fullmatch(fold(text).strip()))


def _like(hint: str, day: date) -> str | None:
    if pattern := _PATTERN.search(hint):
        units = pattern[0].split(pattern[1])
        return pattern[1].join(_unit(unit, day, german="tt" in units) for unit in units)
    if not (example := _EXAMPLE.search(hint)):
        return None
    first, mark, second, last = example.groups()
    if len(first) == 4:
        units = ["yyyy", "mm", "dd"]
    else:
        # An example that fits both orders is read as American only with slashes.
        month_first = int(second) > 12 or (int(first) <= 12 and mark == "/")
        units = [*(["mm", "dd"] if month_first else ["dd", "mm"]), "y" * len(last)]
    return mark.join(_unit(unit, day, german=False) for unit in units)


def _unit(letters: str, day: date, *, german: bool) -> str:
    if letters == "mmm":
        return f"{day:%b}"
    if letters[0] in "mм":
        return f"{day.month:0{len(letters)}d}"
    if letters[0] in "yaг" or letters == "jjjj" or (letters == "jj" and german):
        return f"{day.year:04d}"[-max(len(letters), 2) :]
    return f"{day.day:0{len(letters)}d}"


def _option_for(day: date, field: Field, unit: str) -> Option:
    if (found := next(_options_for(day, field.options, unit), None)) is None:
        raise InputError(f"{field.name} does not offer {day}. It offers: {listed(field.options)}")
    return found


def _options_for(day: date, options: tuple[Option, ...], unit: str) -> Iterator[Option]:
    if not unit:
        for option in options:
            for said in (option.value, option.text):
                with suppress(InputError):
                    if said == f"{day:%Y%m%d}" or read_date(said) == day:
                        yield option
        return
    number = getattr(day, unit)
    dated = [option for option in options if re.search(r"(19|20)\d\d", option.text + option.value)]
    if unit == "month" and dated:  # such as "March 2027"
        stamps = {f"{day:%Y%m}", f"{day:%m%Y}", f"{day.year}{day.month}", f"{day.month}{day.year}"}
        yield from (each for each in dated if re.sub(r"\D", "", each.value) in stamps)
        name = f"{day:%b}".lower()
        yield from (o for o in dated if name in fold(o.text) and f"{day:%y}" in o.text)
        return
    yield from (each for each in options if each.text.strip(" .").lstrip("0") == str(number))
    if unit == "month" and len(options) in (12, 13):  # whatever their language and values
        yield options[-12:][number - 1]
    yield from (each for each in options if each.value.lstrip("0") == str(number))
