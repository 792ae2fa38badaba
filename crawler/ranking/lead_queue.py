"""A site's waiting leads, best first, though every fetch changes their scores."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import numpy as np

from crawler.ranking.model import Lead
from crawler.ranking.site_structure import KINDS, Groups, likeness

WINDOW = 256
_SWAPS = 8  # between the window and the reserve, at each pop
_OF_A_KIND = 6  # leads that stand for all those like them


class ScoredLead(NamedTuple):
    lead: Lead
    features: tuple[str, ...]
    groups: Groups
    score: float  # of the link alone; its groups' bonuses are added when it is compared

    def total(self, bonuses: np.ndarray) -> float:
        return float(sum(map(bonuses.item, self.groups), self.score))


_Heap = list[tuple[float, int, ScoredLead]]


@dataclass(slots=True)
class _Alike:
    """Leads that rise and fall together. The best few compete, and the rest wait behind them."""

    competing: list[float] = field(default_factory=list)  # their own scores
    behind: _Heap = field(default_factory=list)


class LeadQueue:
    """The best leads lie in a window of fixed size that is scored whole at each pop.

    The others wait in a reserve under the score that they last had, so no step grows with the site.
    """

    def __init__(self) -> None:
        self._groups = np.zeros((len(KINDS), WINDOW), np.intp)
        self._order = count()
        self._clear()

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[ScoredLead]:
        yield from filter(None, self._window)
        for heap in (self._reserve, *(alike.behind for alike in self._alike.values())):
            yield from (candidate for _, _, candidate in heap)

    def add(self, candidate: ScoredLead, bonuses: np.ndarray) -> None:
        self._size += 1
        if key := likeness(candidate.groups):
            alike = self._alike.get(key) or self._alike.setdefault(key, _Alike())
            if len(alike.competing) >= _OF_A_KIND and candidate.score <= max(alike.competing):
                self._push(alike.behind, candidate, candidate.score)
                return
            alike.competing.append(candidate.score)
        self._admit(candidate, bonuses)

    def best_score(self, bonuses: np.ndarray) -> float:
        return float(self._refreshed(bonuses).max())

    def pop(self, bonuses: np.ndarray) -> ScoredLead | None:
        seat = int(self._refreshed(bonuses).argmax())
        if (best := self._window[seat]) is None:
            return None
        self._window[seat], self._scores[seat] = None, -np.inf
        self._free.append(seat)
        self._size -= 1
        if key := likeness(best.groups):
            alike = self._alike[key]
            alike.competing.remove(best.score)
            if alike.behind:
                follower = heapq.heappop(alike.behind)[2]
                alike.competing.append(follower.score)
                self._admit(follower, bonuses)
            elif not alike.competing:
                del self._alike[key]
        return best

    def shed(self, keep: int, bonuses: np.ndarray) -> list[ScoredLead]:
        """Drop all but the `keep` best, and give those dropped."""
        waiting = sorted(self, key=lambda candidate: -candidate.total(bonuses))
        self._clear()
        for candidate in waiting[:keep]:
            self.add(candidate, bonuses)
        return waiting[keep:]

    def _clear(self) -> None:
        self._size = 0
        self._window: list[ScoredLead | None] = [None] * WINDOW
        self._free = list(reversed(range(WINDOW)))
        self._scores = np.full(WINDOW, -np.inf, np.float32)
        self._reserve: _Heap = []
        self._alike: dict[Groups, _Alike] = {}

    def _refreshed(self, bonuses: np.ndarray) -> np.ndarray:
        """The score in each seat, once the reserve's best have had the chance to take one."""
        while self._free and self._reserve:
            self._seat(heapq.heappop(self._reserve)[2], self._free.pop())
        totals: np.ndarray = np.add.reduce(bonuses.take(self._groups)) + self._scores
        for _ in range(_SWAPS if self._reserve else 0):
            worst = int(totals.argmin())
            if -self._reserve[0][0] <= totals[worst] or not (leaving := self._window[worst]):
                break
            coming = heapq.heappop(self._reserve)[2]
            self._push(self._reserve, leaving, float(totals[worst]))
            self._seat(coming, worst)
            totals[worst] = coming.total(bonuses)
        return totals

    def _admit(self, candidate: ScoredLead, bonuses: np.ndarray) -> None:
        if self._free:
            self._seat(candidate, self._free.pop())
        else:
            self._push(self._reserve, candidate, candidate.total(bonuses))

    def _seat(self, candidate: ScoredLead, seat: int) -> None:
        self._window[seat] = candidate
        self._scores[seat] = candidate.score
        self._groups[:, seat] = candidate.groups

    def _push(self, heap: _Heap, candidate: ScoredLead, score: float) -> None:
        heapq.heappush(heap, (-score, next(self._order), candidate))
