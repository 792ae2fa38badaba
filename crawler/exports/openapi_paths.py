"""OpenAPI wants each path once, even between hosts, yet many sites search at `/search`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crawler.exports.calls import InexpressibleError
from crawler.forms.templates import PLACEHOLDER

_PLAIN_WORD = re.compile(r"(?<=/)[A-Za-z0-9_-]{1,40}")


class Address(NamedTuple):
    """The server and the path, joined as they are, give the form's exact URL."""

    server: str
    path: str
    letters: str = ""  # the one value of a parameter that stands for a part of the path


class UniquePaths:
    def __init__(self) -> None:
        self._shapes: set[str] = set()

    def take(self, origin: str, path: str, parameter: str) -> Address:
        for address in _spellings(origin, path, parameter):
            if (shape := PLACEHOLDER.sub("{}", address.path)) not in self._shapes:
                self._shapes.add(shape)
                return address
        raise InexpressibleError(
            "Other forms have its path. Export to a folder that exists, for a document each."
        )


def _spellings(origin: str, path: str, parameter: str) -> Iterator[Address]:
    """The most usual first."""
    literal = path.partition("{")[0]
    for slash in re.finditer("/", literal):
        yield Address(origin + path[: slash.start()], path[slash.start() :])
    for word in _PLAIN_WORD.finditer(literal):
        for end in range(word.end(), word.start(), -1):
            for start in range(word.start(), end):
                yield Address(origin, f"{path[:start]}{{{parameter}}}{path[end:]}", path[start:end])
    scheme, _, host = origin.partition("//")
    yield Address(scheme, f"//{host}{path}")
