"""The HTML standard's value sanitization: what an input holds, given its `value` attribute."""

import re
from collections.abc import Mapping
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

_NUMBER = re.compile(r"-?(\d+(\.\d+)?|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
_TIME = r"([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,3})?)?"
_DAY = r"(?P<day>\d{4}-\d\d-\d\d)"
_SHAPES = {
    "number": _NUMBER,
    "date": re.compile(_DAY, re.ASCII),
    "month": re.compile(r"\d{4}-(0[1-9]|1[0-2])", re.ASCII),
    "week": re.compile(r"\d{4}-W(0[1-9]|[1-4]\d|5[0-3])", re.ASCII),
    "time": re.compile(_TIME, re.ASCII),
    "datetime-local": re.compile(f"{_DAY}[T ]{_TIME}", re.ASCII),
}
_ONE_LINE = frozenset({"text", "search", "tel", "password", "url", "email"})
_COLOR = re.compile(r"#([0-9a-f]{3}){1,2}")
_LONGEST_NUMBER = 40


def sanitized(kind: str, value: str, attributes: Mapping[str, str]) -> str:
    if kind in _ONE_LINE:
        value = value.replace("\n", "").replace("\r", "")
        if kind == "email" and "multiple" in attributes:
            return ",".join(address.strip(" \t\f") for address in value.split(","))
        return value.strip(" \t\f") if kind in ("url", "email") else value
    if kind in _SHAPES:
        return _well_formed(kind, value)
    if kind == "range":
        return _slider(value, attributes)
    if kind == "color":
        return _color(value.lower())
    return "" if kind == "file" else value


def _well_formed(kind: str, value: str) -> str:
    if not (match := _SHAPES[kind].fullmatch(value)):
        return ""
    if day := match.groupdict().get("day"):
        try:
            date.fromisoformat(day)
        except ValueError:
            return ""
    if kind == "datetime-local":
        return re.sub(r"(?<=T\d\d:\d\d):00(\.0+)?$", "", value.replace(" ", "T"))
    return value


def _color(value: str) -> str:
    if not _COLOR.fullmatch(value):
        return "#000000"
    return value if len(value) > len("#rgb") else re.sub(r"(\w)", r"\1\1", value)


def _slider(value: str, attributes: Mapping[str, str]) -> str:
    """The nearest step between the ends; by default, the middle."""
    low = _number(attributes.get("min", ""), Decimal(0))
    high = max(low, _number(attributes.get("max", ""), Decimal(100)))
    at = min(max(_number(value, (low + high) / 2), low), high)
    if attributes.get("step", "").lower() != "any":
        step = max(_number(attributes.get("step", ""), Decimal(1)), Decimal(0)) or Decimal(1)
        start = _number(attributes.get("min", ""), _number(value, Decimal(0)))
        at = start + ((at - start) / step).to_integral_value(ROUND_HALF_UP) * step
        at += step * ((at < low) - (at > high))
    return f"{at.normalize():f}"


def _number(text: str, default: Decimal) -> Decimal:
    return Decimal(text) if len(text) <= _LONGEST_NUMBER and _NUMBER.fullmatch(text) else default
