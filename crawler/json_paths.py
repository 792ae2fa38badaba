"""Places in parsed JSON, as the keys and indexes that lead to them."""

from collections.abc import Iterator
from typing import Any

JsonPath = tuple[str | int, ...]

_DEEPEST = 24


def value_at(data: Any, path: JsonPath) -> Any:
    """None if there is nothing there. A negative index counts from the end."""
    for step in path:
        if isinstance(data, dict):
            data = data.get(step)
        elif isinstance(data, list) and isinstance(step, int) and -len(data) <= step < len(data):
            data = data[step]
        else:
            return None
    return data


def walk(data: Any, path: JsonPath = ()) -> Iterator[tuple[JsonPath, Any]]:
    """Every value, each before its parts."""
    yield path, data
    if isinstance(data, dict | list) and len(path) < _DEEPEST:
        for step, part in data.items() if isinstance(data, dict) else enumerate(data):
            yield from walk(part, (*path, step))


def leaves(data: Any) -> dict[JsonPath, Any]:
    """The values that have no parts, empty lists and objects among them."""
    return {path: each for path, each in walk(data) if not (each and isinstance(each, dict | list))}


def name_of(path: JsonPath) -> str:
    """Its last key."""
    return next((step for step in reversed(path) if isinstance(step, str)), "")
