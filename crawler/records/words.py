"""The word lists of `seeds/words/results.toml`."""

import re
from functools import lru_cache

from crawler.attributes.words import fold, split_identifier, split_words
from crawler.pages.text import Element
from crawler.resources import word_lists

_LISTS = word_lists("results")


def _words(table: str, key: str) -> frozenset[str]:
    return frozenset(_LISTS[table][key].split())


def _phrases(table: str, key: str) -> frozenset[str]:
    return frozenset(map(plain, _LISTS[table][key].split(",")))


def _pattern(key: str) -> re.Pattern[str]:
    return re.compile("|".join(map(fold, _LISTS["notices"][key])))


def plain(text: str) -> str:
    """Without case, accents or punctuation."""
    return " ".join(split_words(text))


def marks_of(element: Element) -> frozenset[str]:
    """The words in an element's class, id and role."""
    return words_in(" ".join(filter(None, map(element.get, ("class", "id", "role"))))[:300])


@lru_cache(maxsize=4096)
def words_in(identifier: str) -> frozenset[str]:
    return frozenset(split_identifier(identifier))


SURROUNDINGS, LAYOUT, RESULTS, RECORD, TITLE, HIDDEN, ERROR = (
    _words("marks", key)
    for key in ("surroundings", "layout", "results", "record", "title", "hidden", "error")
)
APPLIES, ALTERS = _words("buttons", "applies"), _words("buttons", "alters")
SIDE_PATHS = _words("links", "side_paths")
COUNTERS, SIZES, CURSORS = (_words("paging", key) for key in ("counters", "sizes", "cursors"))
ACTIONS, VAGUE = _phrases("links", "actions"), _phrases("links", "vague")
NEXT, MORE, BESIDE = (_phrases("paging", key) for key in ("next", "more", "beside"))
ARROWS: list[str] = _LISTS["paging"]["arrows"]
SAYS_EMPTY, SAYS_ERROR = _pattern("empty"), _pattern("error")
