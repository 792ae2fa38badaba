"""Words that mean the same, from WordNet.

Two nouns are synonyms when they share a synset that is a common sense of both. Nearness in
WordNet's tree is not used: it puts `departure` beside `arrival`, and `city` beside `state`.
"""

import threading
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from crawler.attributes.wordnet_index import noun_senses
from crawler.attributes.words import split_words, stem

if TYPE_CHECKING:
    from crawler.attributes.wordnet import NounReader

COMMON_SENSES = 2
_ONE_READER = threading.Lock()  # it seeks in one open file


def synonyms(word: str) -> set[str]:
    """Other nouns for a word or phrase, in lower case: `writers` gives `author`."""
    return set(_synonyms(_lemma(word)))


class Thesaurus:
    """Finds a word's synonym among given words."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self._words: dict[str, str] = {}
        self._senses: set[int] = set()
        for word in words:
            self.add(word)

    def add(self, word: str) -> None:
        if lemma := _lemma(word):
            self._words.setdefault(lemma.replace("_", " "), word)
            self._senses.update(_common_senses(lemma))

    def synonym_of(self, word: str) -> str | None:
        if self._senses.isdisjoint(_common_senses(_lemma(word))):
            return None  # the usual answer, and NLTK stays unloaded
        shared = synonyms(word) & self._words.keys()
        return self._words[min(shared)] if shared else None


def _lemma(word: str) -> str:
    """WordNet's entry for a noun, in the singular if it has one; else the empty string."""
    written = "_".join(split_words(word))
    forms = (written.removesuffix("s"), stem(written), written)
    return next((form for form in forms if stem(form) == stem(written) and noun_senses(form)), "")


def _common_senses(lemma: str) -> tuple[int, ...]:
    return noun_senses(lemma)[:COMMON_SENSES]


@lru_cache(maxsize=4096)
def _synonyms(lemma: str) -> frozenset[str]:
    with _ONE_READER:
        return frozenset(
            name.replace("_", " ")
            for sense in _common_senses(lemma)
            for name in map(
                str.lower, _reader().synset_from_pos_and_offset("n", sense).lemma_names()
            )
            if name != lemma and sense in _common_senses(name)
        )


@cache
def _reader() -> "NounReader":
    from crawler.attributes.wordnet import NounReader

    return NounReader()
