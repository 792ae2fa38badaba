"""What `X-Robots-Tag` headers and robots `meta` elements ask of us."""

import re
from collections.abc import Iterable

from crawler.net.politeness import PRODUCT

_OUR_NAMES = frozenset({"robots", "*", PRODUCT.lower()})
_WITH_VALUE = re.compile(r"(?:max[-_][\w-]+|unavailable[-_]after)\s*:\s*[^\s,;]*")
_ROBOT_OR_DIRECTIVE = re.compile(r"(?<![\w*./-])([a-z*][\w*./-]*+)\s*+(:?)")
_LONGEST = 1000


def names_us(robot: str) -> bool:
    return robot.strip().lower().partition("/")[0] in _OUR_NAMES


def directives(lines: Iterable[str]) -> set[str]:
    """A robot's name, as in `otherbot: noindex, nofollow`, governs the rest of its line."""
    found = set()
    for line in set(lines):
        ours = True
        for word, colon in _ROBOT_OR_DIRECTIVE.findall(
            _WITH_VALUE.sub("", line[:_LONGEST].lower())
        ):
            if colon:
                ours = names_us(word)
            elif ours:
                found.add(word)
    return found
