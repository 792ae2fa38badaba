"""A set that takes eight bytes a member, so that a large list's keys fit in memory."""

from array import array
from bisect import bisect_left
from collections.abc import Hashable, Iterable

import numpy as np

_RECENT = 4096


class KeySet:
    """It holds 64-bit hashes, which mean nothing to another process."""

    def __init__(self) -> None:
        self._sorted = array("q")
        self._recent: set[int] = set()

    def __len__(self) -> int:
        return len(self._sorted) + len(self._recent)

    def __contains__(self, key: Hashable) -> bool:
        return self._has(hash(key))

    def add(self, key: Hashable) -> None:
        self._add(hash(key))

    def update(self, keys: Iterable[Hashable]) -> None:
        for key in keys:
            self._add(hash(key))

    def absorb(self, other: "KeySet") -> None:
        for part in (other._sorted, other._recent):
            for number in part:
                self._add(number)

    def _has(self, number: int) -> bool:
        at = bisect_left(self._sorted, number)
        return number in self._recent or (at < len(self._sorted) and self._sorted[at] == number)

    def _add(self, number: int) -> None:
        if not self._has(number):
            self._recent.add(number)
        if len(self._recent) > _RECENT + len(self._sorted) // 64:
            self._sorted.extend(self._recent)
            self._recent.clear()
            np.frombuffer(self._sorted, np.int64).sort(kind="stable")
