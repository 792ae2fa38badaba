"""Which words say something of a subject, and how much."""

import tomllib
from dataclasses import dataclass
from functools import cache
from math import log10

from crawler.attributes.words import fold, stem
from crawler.resources import SEEDS

_COMMONEST = 2.5  # the logarithm of words read between two uses of a word that says nothing
_RARE = 6.0  # and of one that could not say more
_FOREIGN_WORDS = 1000  # of other languages than the first, only the commonest are known
_LEAST_RARITY = 0.05


@dataclass(frozen=True)
class Vocabulary:
    stop: frozenset[str]
    navigation: frozenset[str]  # stems
    languages: tuple[str, ...]


@cache
def vocabulary() -> Vocabulary:
    lists = tomllib.loads((SEEDS / "words" / "contexts.toml").read_text(encoding="utf-8"))
    return Vocabulary(
        frozenset(lists["stop"].split()),
        frozenset(map(stem, lists["navigation"].split())),
        tuple(lists["languages"]),
    )


def rarity(term: str) -> float:
    """Up to 1, by the term's rarest word in the language at large.

    It lets a handful of pages be told apart, long before their own counts mean anything.
    """
    rarities = _rarities()
    return max(rarities.get(word, 1.0) for word in term.split())


@cache
def _rarities() -> dict[str, float]:
    from wordfreq import get_frequency_dict

    rarities: dict[str, float] = {}
    for position, language in enumerate(vocabulary().languages):
        frequencies = list(get_frequency_dict(language, "small").items())
        for word, frequency in frequencies[: _FOREIGN_WORDS if position else None]:
            key = stem(fold(word))
            share = (-log10(frequency) - _COMMONEST) / (_RARE - _COMMONEST)
            rarities[key] = min(rarities.get(key, 1.0), max(share, _LEAST_RARITY))
    return rarities
