"""A site's links in groups, and what fetching from each group has given.

This needs no vocabulary. A group that gave nothing loses weight with each fetch, which spreads a
visit over folders, templates and menus; a group that gave a form gains weight.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import log1p

import numpy as np

from crawler.ranking.model import Lead, Outcome
from crawler.ranking.url_shape import UrlShape

KINDS = ("section", "folder", "template", "family", "page", "menu", "list", "siblings", "below")
MEASURES = ("size", "dry", "paid", "failed")

_NO_GROUP = 0
_MAX_GROUPS = 2500  # of one kind; past it a site's later links are ranked by their other groups
_SITES_FOR_A_FORM = 20  # a page that names this many new sites pays as well as a form does

Groups = tuple[int, ...]  # one of each kind


@dataclass(slots=True)
class _Group:
    kind: int
    size: int = 0  # links seen
    dry: int = 0  # fetches that gave no form
    paid: float = 0.0
    failed: int = 0

    def measures(self) -> tuple[float, float, float, float]:
        failing = self.failed / (1 + self.dry + self.paid)
        return log1p(self.size), log1p(self.dry), log1p(self.paid), log1p(failing)


class SiteStructure:
    def __init__(self, weight: Callable[[str], float]) -> None:
        self._weights = [[weight(f"{kind}:{measure}") for measure in MEASURES] for kind in KINDS]
        self._numbers: list[dict[object, int]] = [{} for _ in KINDS]
        self._groups = [_Group(0)]
        self._changed: set[int] = set()
        self._bonuses = np.zeros(1 + len(KINDS) * _MAX_GROUPS, np.float32)

    def join(self, lead: Lead, shape: UrlShape, *, in_menu: bool) -> Groups:
        """Count a new link in its groups."""
        path = shape.segments
        keys = (
            path[:1] or None,
            path[:-1] or None,
            shape.template or None,
            shape.family or None,
            (shape.language, path),
            lead.place if in_menu else None,  # a menu's entries differ, and a list's are alike
            None if in_menu else lead.place or lead.source,
            lead.parent or None,
        )
        groups = [self._number(kind, key) for kind, key in enumerate(keys)]
        # The last group is of the links that lie below this one: a page with many is a front page.
        above = (path[:end] for end in range(1, min(len(path) + bool(shape.query), 4)))
        for number in (*groups, *(self._number(len(keys), key) for key in above)):
            self._groups[number].size += 1
            self._changed.add(number)
        front = path and len(path) < 4 and not shape.query
        return (*groups, self._number(len(keys), path) if front else _NO_GROUP)

    def note(self, groups: Groups, outcome: Outcome) -> None:
        self._changed.update(groups)
        for group in map(self._groups.__getitem__, groups):
            if outcome.failed:
                group.failed += 1
            elif outcome.new_forms:
                group.paid += 1
            else:
                group.dry += 1
                group.paid += min(1.0, outcome.new_sites / _SITES_FOR_A_FORM)

    def bonuses(self) -> np.ndarray:
        """What each group adds to the log odds of its links, by the group's number."""
        self._changed.discard(_NO_GROUP)
        for number in self._changed:
            group = self._groups[number]
            size, dry, paid, failed = group.measures()
            a, b, c, d = self._weights[group.kind]
            self._bonuses[number] = a * size + b * dry + c * paid + d * failed
        self._changed.clear()
        return self._bonuses

    def features(self, groups: Groups) -> dict[str, float]:
        """The values that `bonuses` weighs, by name."""
        return {
            f"{kind}:{measure}": value
            for kind, number in zip(KINDS, groups, strict=True)
            if number != _NO_GROUP
            for measure, value in zip(MEASURES, self._groups[number].measures(), strict=True)
        }

    def _number(self, kind: int, key: object) -> int:
        numbers = self._numbers[kind]
        if (number := numbers.get(key)) is not None:
            return number
        if key is None or len(numbers) >= _MAX_GROUPS:
            return _NO_GROUP
        numbers[key] = len(self._groups)
        self._groups.append(_Group(kind))
        return numbers[key]
