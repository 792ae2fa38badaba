"""Common words of nine languages: how rare each is, and which mean nearly the same."""

from collections.abc import Container
from functools import cache
from math import inf, log

import numpy as np

from crawler.attributes.words import stem
from crawler.resources import MODELS

_LONGEST_NAME = 64
_LONGEST_WORD = 20
_STOP_WORDS = 150  # this many of the commonest words have no weight
_UNKNOWN_LETTER = 7.0  # what leaving a letter out of any word costs, in log ranks
_WORD_COST = 3.0
_PREFERRED_RANK = 2000


class WordVectors:
    def __init__(self) -> None:
        with np.load(MODELS / "word_vectors.npz") as stored:
            words = stored["words"].tobytes().decode().split()
            self._vectors = stored["vectors"]
        self._ranks = {word: rank for rank, word in enumerate(words)}

    def __contains__(self, word: str) -> bool:
        return word in self._ranks

    def vector(self, word: str) -> np.ndarray | None:
        """Of length 1, for a folded word."""
        if (rank := self._ranks.get(word, self._ranks.get(stem(word)))) is None:
            return None
        vector: np.ndarray = self._vectors[rank].astype(np.float32)
        vector /= np.sqrt(vector @ vector)
        return vector

    def nearest(self, vector: np.ndarray, count: int) -> list[str]:
        lengths = np.sqrt(np.einsum("ij,ij->i", self._vectors, self._vectors, dtype=np.float32))
        cosines = np.einsum("ij,j->i", self._vectors, vector) / lengths
        words = list(self._ranks)
        return [words[rank] for rank in np.argsort(-cosines, kind="stable")[:count]]

    def rarity(self, word: str) -> float:
        """From 0 for `the` to 1 for a rare word."""
        rank = self._ranks.get(word, inf)
        if len(word) < 3 and word.isascii():
            return 0.0
        return min(1.0, log(max(rank, _STOP_WORDS) / _STOP_WORDS) / 3)

    def split(self, name: str, preferred: Container[str] = ()) -> list[str]:
        """`usedcarsni` gives used, cars and ni: the likeliest words, leaving out stray letters."""
        if name in self._ranks or not 4 < len(name) <= _LONGEST_NAME:
            return [name]
        best: list[tuple[float, tuple[str, ...]]] = [(0.0, ())]
        for end in range(1, len(name) + 1):
            options = [(best[-1][0] + _UNKNOWN_LETTER, best[-1][1])]
            for start in range(max(0, end - _LONGEST_WORD), end - 1):
                word = name[start:end]
                rank = self._ranks.get(word, inf)
                if word in preferred:
                    rank = min(rank, _PREFERRED_RANK)
                if rank < inf:
                    cost = best[start][0] + _WORD_COST + log(rank + 10)
                    options.append((cost, (*best[start][1], word)))
            best.append(min(options))
        return list(best[-1][1])


word_vectors = cache(WordVectors)
