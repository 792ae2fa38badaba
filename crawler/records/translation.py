"""What a result page says in a language that our word lists lack. Ask it only after they fail."""

import re
from functools import lru_cache

from crawler.language.english import is_foreign, parts_of, spelled_words
from crawler.language.glossary import spelling
from crawler.resources import word_lists

_LISTS = word_lists("results")["translated"]
_MEANINGS = {word: meaning for meaning, words in _LISTS["means"].items() for word in words.split()}
_NEGATIONS = frozenset(map(spelling, _LISTS["negations"].split()))
_UNSPACED_NEGATION = re.compile("|".join(_LISTS["unspaced_negations"].split()))
_WORD = re.compile(r"[^\W\d_]+")
_CLOSE = 0.85
_LONGEST_CAPTION, _LONGEST_NOTICE = 30, 60


@lru_cache(maxsize=1 << 13)
def _meaning(spelled: str) -> str:
    """The listed meaning of the word's closest English one that has any."""
    word = parts_of(spelled)[-1][1]
    near = [each for each, strength in word.english if strength >= _CLOSE]
    return next((_MEANINGS[each] for each in near if each in _MEANINGS), "")


def direction_of(caption: str) -> str:
    """`next` or `previous`, if the caption says that and at most `page` besides."""
    if len(caption) > _LONGEST_CAPTION or len(words := spelled_words(caption)) > 2:
        return ""
    if not is_foreign([caption]):
        return ""
    meant = [meaning for meaning in map(_meaning, words) if meaning != "page"]
    return meant[0] if meant in (["next"], ["previous"]) else ""


def says_none_found(line: str) -> bool:
    """A short statement with a negation and a word for results: `Tulemusi ei leitud`."""
    if len(line) > _LONGEST_NOTICE or re.search(r"[?？؟,，\d]", line):
        return False
    words = spelled_words(line)
    if _NEGATIONS.isdisjoint(words) and not _UNSPACED_NEGATION.search(line):
        return False
    return len(words) <= 8 and not {"results", "found"}.isdisjoint(map(_meaning, words))


def with_counting_words(line: str) -> str:
    """`37 rezultatų` gives `37 results`. Other words stay."""

    def translated(word: re.Match[str]) -> str:
        meaning = _meaning(spelling(word[0]))
        return meaning if meaning in ("results", "found", "page") else word[0]

    return _WORD.sub(translated, line)
