"""A `Reading` as the JSON that the catalog stores."""

from functools import cache
from typing import TYPE_CHECKING, Any

from crawler.attributes.model import Reading

if TYPE_CHECKING:
    from pydantic import TypeAdapter


def reading_to_json(reading: Reading) -> dict[str, Any]:
    stored: dict[str, Any] = _adapter().dump_python(reading)
    return stored


def reading_from_json(stored: dict[str, Any]) -> Reading:
    return _adapter().validate_python(stored)


@cache
def _adapter() -> "TypeAdapter[Reading]":
    from pydantic import TypeAdapter

    return TypeAdapter(Reading)
