"""A priority queue of a site's leads, whose scores change with every fetch."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import numpy as np

from crawler.ranking.model import Lead
from crawler.ranking.site_structure import KINDS, Groups, similarity_key

WINDOW = 256
_SWAPS = 8  # between the window and the reserve, at each pop
_MAX_SIMILAR = 6  # similar leads that are scored; the rest wait until these are popped


class ScoredLead(NamedTuple):
    lead: Lead
    features: tuple[str, ...]
    groups: Groups
    score: float  # of the link alone; its groups' bonuses are added when it is compared

    def total(self, bonuses: np.ndarray) -> float:
        return float(sum(map(bonuses.item, self.groups), self.score))


_Heap = list[tuple[float, int, ScoredLead]]


@dataclass(slots=True)
class _SimilarLeads:
    """Leads in the same groups, whose scores move together. Only the best few are scored."""

    active: list[float] = field(default_factory=list)  # their own scores
    deferred: _Heap = field(default_factory=list)


class LeadQueue:
    """The best leads are in a window of fixed size, all of which is rescored at each pop.

    The others wait in a heap under their last score, so a pop's cost does not grow with the site.
    """

    def __init__(self) -> None:
        self._groups = np.zeros((len(KINDS), WINDOW), np.intp)
        self._order = count()
        self._clear()

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[ScoredLead]:
        yield from filter(None, self._window)
        for heap in (self._reserve, *(similar.deferred for similar in self._similar.values())):
            yield from (candidate for _, _, candidate in heap)

    def add(self, candidate: ScoredLead, bonuses: np.ndarray) -> None:
        self._size += 1
        if key := similarity_key(candidate.groups):
            similar = self._similar.get(key) or self._similar.setdefault(key, _SimilarLeads())
            if len(similar.active) >= _MAX_SIMILAR and candidate.score <= max(similar.active):
                self._push(similar.deferred, candidate, candidate.score)
                return
            similar.active.append(candidate.score)
        self._admit(candidate, bonuses)

    def best_score(self, bonuses: np.ndarray) -> float:
        return float(self._rescore(bonuses).max())

    def pop(self, bonuses: np.ndarray) -> ScoredLead | None:
        slot = int(self._rescore(bonuses).argmax())
        if (best := self._window[slot]) is None:
            return None
        self._window[slot], self._scores[slot] = None, -np.inf
        self._free.append(slot)
        self._size -= 1
        if key := similarity_key(best.groups):
            similar = self._similar[key]
            similar.active.remove(best.score)
            if similar.deferred:
                follower = heapq.heappop(similar.deferred)[2]
                similar.active.append(follower.score)
                self._admit(follower, bonuses)
            elif not similar.active:
                del self._similar[key]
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
        self._similar: dict[Groups, _SimilarLeads] = {}

    def _rescore(self, bonuses: np.ndarray) -> np.ndarray:
        """The current score of each slot, after swapping in better leads from the reserve."""
        while self._free and self._reserve:
            self._fill_slot(heapq.heappop(self._reserve)[2], self._free.pop())
        totals: np.ndarray = np.add.reduce(bonuses.take(self._groups)) + self._scores
        for _ in range(_SWAPS if self._reserve else 0):
            worst = int(totals.argmin())
            if -self._reserve[0][0] <= totals[worst] or not (leaving := self._window[worst]):
                break
            coming = heapq.heappop(self._reserve)[2]
            self._push(self._reserve, leaving, float(totals[worst]))
            self._fill_slot(coming, worst)
            totals[worst] = coming.total(bonuses)
        return totals

    def _admit(self, candidate: ScoredLead, bonuses: np.ndarray) -> None:
        if self._free:
            self._fill_slot(candidate, self._free.pop())
        else:
            self._push(self._reserve, candidate, candidate.total(bonuses))

    def _fill_slot(self, candidate: ScoredLead, slot: int) -> None:
        self._window[slot] = candidate
        self._scores[slot] = candidate.score
        self._groups[:, slot] = candidate.groups

    def _push(self, heap: _Heap, candidate: ScoredLead, score: float) -> None:
        heapq.heappush(heap, (-score, next(self._order), candidate))
