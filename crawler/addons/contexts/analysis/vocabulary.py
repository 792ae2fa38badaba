"""Stop words, navigation words, and how rare each word is."""

from dataclasses import dataclass
from functools import cache
from math import log10

from crawler.attributes.words import fold, stem
from crawler.resources import word_lists

_COMMONEST = 2.5  # -log10 of the frequency at which a word's rarity is 0
_RARE = 6.0  # and at which it is 1
_FOREIGN_WORDS = 1000  # of other languages than the first, only the commonest are known
_LEAST_RARITY = 0.05


@dataclass(frozen=True)
class ContextWords:
    stop: frozenset[str]
    navigation: frozenset[str]  # stems
    languages: tuple[str, ...]


@cache
def vocabulary() -> ContextWords:
    lists = word_lists("contexts") | word_lists("stop")
    return ContextWords(
        frozenset(lists["stop"].split()),
        frozenset(map(stem, lists["navigation"].split())),
        tuple(lists["languages"]),
    )


def rarity(term: str) -> float:
    """Up to 1, by the term's rarest word in the language at large.

    It stands in for IDF while there are too few pages to count document frequencies.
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
