"""The words in a form's names and text, and the cues that they give to its purpose."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise

from crawler.resources import MODELS

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_WORD = re.compile(r"[^\W\d_]{1,40}")
_LONGEST_TEXT = 600


def words_of(text: str) -> list[str]:
    text = _CAMEL_HUMP.sub(" ", text[:_LONGEST_TEXT]).lower()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))
    return _WORD.findall(text)


def cues_in(text: str) -> frozenset[str]:
    """The names of the lists in `form_words.toml` that have a word of `text`."""
    return _cues_in(text[:_LONGEST_TEXT])


@lru_cache(maxsize=4096)
def _cues_in(text: str) -> frozenset[str]:
    words = words_of(text)
    whole = _lists()[0]
    return frozenset().union(
        *map(_cues_of_word, words), *(whole.get(a + b, ()) for a, b in pairwise(words))
    )


@lru_cache(maxsize=16384)
def _cues_of_word(word: str) -> tuple[str, ...]:
    whole, patterns = _lists()
    return (*whole.get(word, ()), *(cue for cue, stems in patterns.items() if stems.search(word)))


@cache
def _lists() -> tuple[dict[str, list[str]], dict[str, re.Pattern[str]]]:
    whole: dict[str, list[str]] = {}
    patterns = {}
    for cue, listed in tomllib.loads((MODELS / "form_words.toml").read_text("utf-8")).items():
        for entry in listed.split():
            whole.setdefault(entry.strip("*"), []).append(cue)
        stems = [f"^{re.escape(entry)}$" for entry in listed.split() if "*" in entry]
        if stems:
            patterns[cue] = re.compile("|".join(stems).replace(r"^\*", "").replace(r"\*$", ""))
    return whole, patterns
