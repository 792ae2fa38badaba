"""The option that a user means."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from crawler.attributes.words import stems
from crawler.errors import InputError
from crawler.forms.model import Option
from crawler.text import fold, some

_LISTED = 40
_COUNT = re.compile(r"\s*\(\d[\d,.]*\)$")  # of the records that have it
_AMOUNT = re.compile(r"(\d+(?:[\s,.']\d{3})*)(?:[.,](\d{1,2}))?(?!\d)\s?(k\b)?")
_YES = frozenset({"yes", "y", "true", "on", "1"})
_NO = frozenset({"no", "n", "false", "off", "0"})


def listed(options: Sequence[Option]) -> str:
    names = list(dict.fromkeys(filter(None, (each.text or each.value for each in options))))
    return some(names, _LISTED)


def choose(name: str, wanted: str, options: Sequence[Option]) -> Option:
    """By its text or value, or else by words that only one option has."""
    folded, words = fold(wanted).strip(), stems(wanted)
    same: tuple[Callable[[Option], bool], ...] = (
        lambda option: option.text == wanted,
        lambda option: fold(_COUNT.sub("", option.text)).strip() == folded,
        lambda option: option.value == wanted,
        lambda option: fold(option.value) == folded,
        lambda option: bool(words) and stems(_COUNT.sub("", option.text)) == words,
    )
    for test in same:
        if found := next(filter(test, options), None):
            return found
    near = [each for each in options if words and set(words) <= set(stems(each.text))]
    if len({option.value for option in near}) == 1:
        return near[0]
    if near:
        raise InputError(f"{name}={wanted} could mean any of: {listed(near)}")
    raise InputError(f"{name} has no choice {wanted!r}. Its choices: {listed(options)}")


def yes_or_no(text: str) -> bool | None:
    said = fold(text).strip()
    return said in _YES if said in _YES | _NO else None


def amount_in(text: str) -> Decimal | None:
    """`£10,000`, `10.000 €` and `10k` are one amount."""
    if len(found := _AMOUNT.findall(fold(text[:100]))) != 1:
        return None
    whole, fraction, thousands = found[0]
    return Decimal(re.sub(r"\D", "", whole) + "." + (fraction or "0")) * (1000 if thousands else 1)


def choose_bound(name: str, wanted: str, options: Sequence[Option], end: str) -> Option:
    """The step that a list has for an amount, or the nearest that leaves out nothing asked for."""
    amount = amount_in(wanted)
    steps = {step: each for each in options if (step := amount_in(each.text)) is not None}
    if amount is None or not steps:
        return choose(name, wanted, options)
    if end == "min":
        step = max((step for step in steps if step <= amount), default=None)
    else:
        step = min((step for step in steps if step >= amount), default=None)
    if step is not None:
        return steps[step]
    unbounded = next((each for each in options if amount_in(each.text) is None), None)
    return unbounded or steps[min(steps) if end == "min" else max(steps)]
