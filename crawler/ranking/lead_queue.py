"""A site's waiting leads, best first, though every fetch changes their scores."""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from crawler.ranking.model import Lead
from crawler.ranking.site_structure import KINDS, Groups

WINDOW = 512
_SWAPS = 4  # between the window and the reserve, at each pop


class Candidate(NamedTuple):
    lead: Lead
    features: tuple[str, ...]
    groups: Groups
    score: float  # of the link alone; its groups' bonuses are added when it is compared

    def total(self, bonuses: np.ndarray) -> float:
        return float(sum(map(bonuses.item, self.groups), self.score))


class LeadQueue:
    """The best leads lie in a window of fixed size that is scored whole at each pop.

    The rest wait in a heap under the score that they last had, so no step grows with the site.
    """

    def __init__(self) -> None:
        self._clear()
        self._groups = np.zeros((len(KINDS), WINDOW), np.intp)
        self._order = count()

    def __len__(self) -> int:
        return WINDOW - len(self._free) + len(self._reserve)

    def __iter__(self) -> Iterator[Candidate]:
        yield from filter(None, self._window)
        yield from (candidate for _, _, candidate in self._reserve)

    def add(self, candidate: Candidate, bonuses: np.ndarray) -> None:
        if self._free:
            self._seat(candidate, self._free.pop())
        else:
            self._set_aside(candidate, candidate.total(bonuses))

    def best_score(self, bonuses: np.ndarray) -> float:
        in_reserve = -self._reserve[0][0] if self._reserve else -np.inf
        return max(float(self._totals(bonuses).max()), in_reserve)

    def pop(self, bonuses: np.ndarray) -> Candidate | None:
        while self._free and self._reserve:
            self._seat(heapq.heappop(self._reserve)[2], self._free.pop())
        totals = self._totals(bonuses)
        for _ in range(_SWAPS if self._reserve else 0):
            worst = int(totals.argmin())
            if -self._reserve[0][0] <= totals[worst] or not (leaving := self._window[worst]):
                break
            coming = heapq.heappop(self._reserve)[2]
            self._set_aside(leaving, float(totals[worst]))
            self._seat(coming, worst)
            totals[worst] = coming.total(bonuses)
        seat = int(totals.argmax())
        if best := self._window[seat]:
            self._window[seat], self._scores[seat] = None, -np.inf
            self._free.append(seat)
        return best

    def shed(self, keep: int, bonuses: np.ndarray) -> list[Candidate]:
        """Drop all but the `keep` best, and give those dropped."""
        waiting = sorted(self, key=lambda candidate: -candidate.total(bonuses))
        self._clear()
        for candidate in waiting[:keep]:
            self.add(candidate, bonuses)
        return waiting[keep:]

    def _clear(self) -> None:
        self._window: list[Candidate | None] = [None] * WINDOW
        self._free = list(reversed(range(WINDOW)))
        self._scores = np.full(WINDOW, -np.inf, np.float32)
        self._reserve: list[tuple[float, int, Candidate]] = []

    def _totals(self, bonuses: np.ndarray) -> np.ndarray:
        totals: np.ndarray = bonuses.take(self._groups).sum(axis=0) + self._scores
        return totals

    def _seat(self, candidate: Candidate, seat: int) -> None:
        self._window[seat] = candidate
        self._scores[seat] = candidate.score
        self._groups[:, seat] = candidate.groups

    def _set_aside(self, candidate: Candidate, total: float) -> None:
        heapq.heappush(self._reserve, (-total, next(self._order), candidate))
