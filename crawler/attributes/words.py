"""Splitting, folding and stemming, so that two spellings of one word compare equal."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Generic, TypeVar

from crawler.language.segments import segmented
from crawler.text import fold

T = TypeVar("T")
Phrase = tuple[str, ...]  # of stems

_WORD = re.compile(r"[^\W_]+")
_WORD_WITH_KANA = re.compile(r"(?:[^\W_][\u3099\u309a]?)+")  # folding sets voicing marks apart
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_LETTERS = re.compile(r"[^\W\d_]+")
_NOT_PLURALS = frozenset({"news", "series", "species", "paris", "pais", "mois", "preis", "prijs"})


def split_words(text: str) -> list[str]:
    """The folded words and numbers of a text."""
    return _WORD.findall(fold(text))


def segment_words(text: str) -> list[str]:
    """Like `split_words`, but it also divides Chinese and Japanese. Stored keys do not use it."""
    return split_words(text) if text.isascii() else _WORD_WITH_KANA.findall(fold(segmented(text)))


def composed(folded: str) -> str:
    """Folding takes Korean syllables and voiced kana apart. This puts them together for people."""
    return unicodedata.normalize("NFC", folded)


def written_words(text: str) -> list[str]:
    """The words of a text in lower case, with their accents and without its numbers."""
    return _LETTERS.findall(unicodedata.normalize("NFC", text).lower())


def split_identifier(identifier: str) -> list[str]:
    """The folded words of a name in code or a URL: `ctl00$origCity` gives ctl, orig, city."""
    return _LETTERS.findall(fold(_HUMP.sub(" ", identifier)))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """A folded word without its plural ending. The result is a key, not always a word.

    A fuller stemmer would join words that tell topics apart, such as `book` and `booking`.
    """
    if len(word) < 4 or word in _NOT_PLURALS:
        return word
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    if word.endswith("s") and not word.endswith(("ss", "us")):
        word = word[:-1]
    return word[:-2] + "y" if len(word) > 3 and word.endswith("ie") else word


def stems(text: str) -> list[str]:
    return list(map(stem, split_words(text)))


def split_compound(word: str, known: Container[str], shortest: int = 2) -> list[str]:
    """`pickuploc` gives pickup and loc: the fewest known words that spell it, or else itself."""
    if not 4 <= len(word) <= 40 or stem(word) in known:
        return [word]
    best: dict[int, list[str]] = {0: []}
    for start in range(len(word)):
        if start in best:
            for end in range(start + shortest, len(word) + 1):
                fewer = end not in best or len(best[start]) + 1 < len(best[end])
                if fewer and stem(word[start:end]) in known:
                    best[end] = [*best[start], word[start:end]]
    pieces = best.get(len(word), [word])
    # Two-letter words can spell almost anything, so few are allowed.
    return pieces if sum(len(piece) < 3 for piece in pieces) <= 1 + (len(word) == 4) else [word]


class Phrases(Generic[T]):
    """Finds listed words and phrases among stems. Each has the meanings it was listed with."""

    def __init__(self, entries: Iterable[tuple[str | Phrase, T]]) -> None:
        self.meanings: dict[Phrase, list[T]] = {}
        self._longest: dict[str, int] = {}
        for text, meaning in entries:
            if phrase := tuple(map(stem, segment_words(text))) if isinstance(text, str) else text:
                meanings = self.meanings.setdefault(phrase, [])
                if meaning not in meanings:
                    meanings.append(meaning)
                self._longest[phrase[0]] = max(len(phrase), self._longest.get(phrase[0], 0))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word for phrase in self.meanings for word in phrase)

    def meant(self, words: Sequence[str]) -> list[T]:
        """The meanings found, in order, each once."""
        return list(dict.fromkeys(each for _, found in self.find(words) for each in found))

    def find(self, words: Sequence[str]) -> Iterator[tuple[Phrase, list[T]]]:
        """Left to right, longest first: in `car rental`, `car` is not found as well."""
        free = 0
        for start in [i for i, word in enumerate(words) if word in self._longest]:
            if start < free:
                continue
            for end in range(min(len(words), start + self._longest[words[start]]), start, -1):
                if meanings := self.meanings.get(phrase := tuple(words[start:end])):
                    yield phrase, meanings
                    free = end
                    break
