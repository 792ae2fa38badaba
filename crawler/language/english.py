"""A text in another language, word by word in English. Lexeme lists then need only English."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from crawler.language.glossary import Lexeme, Origin, find_word, spelling
from crawler.language.segments import UNSPACED, segmented

_WORD = re.compile(r"[^\W\d_]+")
_HANGUL = re.compile("[\uac00-\ud7a3]")
_ARABIC_PREFIX = re.compile("^(?:[وبفك]?ال|لل|[وبل])(?=...)")
_LONGEST_WORD = 40
_LONGEST_ENDING = 4
_SAMPLE = 400  # characters

Parts = tuple[tuple[str, Lexeme], ...]


def spelled_words(text: str) -> list[str]:
    """The text's words, as the glossary spells them."""
    return _WORD.findall(spelling(segmented(text)))


def is_foreign(texts: Iterable[str]) -> bool:
    """Whether more of the words are another language's than English."""
    return sum(_foreignness(text[:_SAMPLE]) for text in texts) > 0


@lru_cache(maxsize=4096)
def _foreignness(text: str) -> int:
    return sum(map(_leaning, _WORD.findall(spelling(text))))


@lru_cache(maxsize=1 << 15)
def _leaning(spelled: str) -> int:
    if not spelled.isascii():
        return 1
    word = find_word(spelled) if len(spelled) > 2 else None
    return word.origin - Origin.SHARED if word else 0


def literally(text: str) -> str:
    """Each word's closest English one: `Erweiterte Suche` gives `advanced search`."""
    return " ".join(map(_closest, spelled_words(text)))


@lru_cache(maxsize=1 << 14)
def _closest(spelled: str) -> str:
    return " ".join(w.english[0][0] if w.english else part for part, w in parts_of(spelled))


@lru_cache(maxsize=1 << 15)
def parts_of(spelled: str) -> Parts:
    """The word's entry. For one that the glossary lacks, that of its stem or of its two halves."""
    if word := find_word(spelled):
        return ((spelled, word),)
    return next(analyses(spelled), ((spelled, Lexeme(Origin.FOREIGN, 0.0, ())),))


def analyses(spelled: str) -> Iterator[Parts]:
    """The ways to read a word as a stem with an ending, or as a compound. The likeliest first."""
    for parts in _splits(spelled) if len(spelled) <= _LONGEST_WORD else ():
        words = [word for part in parts if (word := find_word(part)) and word.english]
        if len(words) == len(parts):
            yield tuple(zip(parts, words, strict=True))


def _splits(spelled: str) -> Iterator[tuple[str, ...]]:
    word = _ARABIC_PREFIX.sub("", spelled)
    shortest = (
        2 if _HANGUL.match(word) or UNSPACED.match(word) else 4
    )  # their letters are syllables
    for dropped in range(_LONGEST_ENDING + 1):
        kept = word[: len(word) - dropped]
        if len(kept) >= shortest and kept != spelled:
            yield (kept,)
        # A short ending is likelier than a compound.
        whole = word[: len(word) - dropped + 2] if dropped >= 2 else ""
        for cut in range(min(shortest, 3), len(whole) - shortest + 1):
            yield whole[:cut], whole[cut:]
            if cut > shortest:
                yield whole[: cut - 1], whole[cut:]  # a letter may join the halves
