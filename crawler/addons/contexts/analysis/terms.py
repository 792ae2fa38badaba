"""A text as weighted terms: its words, the names among them, and how rare each is."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import hypot, log, log10

from crawler.attributes.words import stem, stems
from crawler.resources import word_lists
from crawler.text import fold

Vector = dict[str, float]

_COMMONEST = 2.5  # -log10 of the frequency at which a word's rarity is 0
_RARE = 6.0  # and at which it is 1
_FOREIGN_WORDS = 1000  # of other languages than the first, only the commonest are known
_LEAST_RARITY = 0.05
UNCOMMON = 0.65  # the rarity below which a word, such as `available` or `source`, is on every page
NOT_EVERYDAY = 0.4
VECTOR_LENGTH = 400
MAX_TEXT = 100_000  # characters of a text that are read
KEYWORDS = 12
_LONGEST_WORD = 40
_PASSAGE_WORDS = 6
_REPEATED_WEIGHT = 0.3
_UNSEEN_PAGES = 20  # smooths the counts of a small collection
_STRAY_MARKUP = re.compile(r"<[^<>]{0,500}>")
_TOKEN = re.compile(r"([\W_]*)([^\W_]*)")
_PUNCTUATION = re.compile(r"[^\s'’-]")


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


@dataclass(frozen=True)
class WeightedTerms:
    weights: Vector  # term frequency times rarity, without IDF
    spellings: Mapping[str, str]  # each term as it was written, to show to people


@dataclass(frozen=True)
class _Word:
    written: str
    term: str | None
    follows_on: bool  # no punctuation comes before it


def key_of(phrase: str) -> str:
    """The stems of a word or phrase, which its variants share."""
    return " ".join(stems(phrase))


def plain_terms(title: str, text: str) -> Vector:
    """For `--method paper`: how often each stem occurs, and those of the title twice."""
    return dict(Counter(word.term for word in _words(f"{title}. {title}", text) if word.term))


def read_terms(title: str, text: str, repeated: Container[int] = ()) -> WeightedTerms:
    """Words and two-word names, by rarity. What lies in `repeated` passages counts for less.

    A shared site template is the commonest reason for grouping unrelated pages.
    """
    words = _words(title, text)
    copied = {
        start + offset
        for start, passage in enumerate(_passages(words) if repeated else ())
        if passage in repeated
        for offset in range(_PASSAGE_WORDS)
    }
    counts: Vector = defaultdict(float)
    spellings: dict[str, str] = {}
    for position, term, written in _terms(words):
        counts[term] += _REPEATED_WEIGHT if position in copied else 1.0
        if term not in spellings or written.islower():
            spellings[term] = written
    weights = {term: min(n, 1 + log(max(n, 1))) * rarity(term) for term, n in counts.items()}
    weights = heaviest(weights, VECTOR_LENGTH)
    return WeightedTerms(weights, {term: spellings[term] for term in weights})


def repeated_passages(documents: Iterable[tuple[str, str]]) -> set[int]:
    """The runs of words that several documents, each a title and a text, have in common."""
    seen: set[int] = set()
    repeated: set[int] = set()
    for title, text in documents:
        passages = set(_passages(_words(title, text)))
        repeated |= passages & seen
        seen |= passages
    return repeated


def tf_idf(weights: Vector, holders: Mapping[str, int], documents: int) -> Vector:
    """Of length 1. `holders` says how many of the `documents` have each term."""
    total = documents + _UNSEEN_PAGES
    return unit({t: w * log(total / (holders.get(t) or 1)) for t, w in weights.items()})


def emphasised(vector: Vector, keywords: Iterable[str], instead_of: Iterable[str]) -> Vector:
    """Give added keywords the greatest weight, and drop the terms of removed ones."""
    new, old = set(map(key_of, keywords)) - {""}, set(map(key_of, instead_of))
    said = {term for key in new for term in (key, *key.split())}
    struck = {term for key in old - new for term in (key, *key.split())} - said
    kept = {term: weight for term, weight in vector.items() if term not in struck}
    return unit(kept | dict.fromkeys(sorted(new - old), max(vector.values(), default=1.0)))


def unit(vector: Vector) -> Vector:
    length = hypot(*vector.values()) or 1.0
    return {term: weight / length for term, weight in vector.items()}


def heaviest(vector: Vector, number: int) -> Vector:
    return dict(sorted(vector.items(), key=lambda item: (-item[1], item[0]))[:number])


def keywords_of(vector: Vector, candidates: Iterable[str]) -> tuple[str, ...]:
    """The heaviest candidates. A name replaces its single words, and no word repeats."""
    spelled = {key: word for word in candidates if (key := key_of(word)) in vector}
    ranked = list(heaviest({key: vector[key] for key in spelled}, 4 * KEYWORDS))
    chosen: list[str] = []
    said: set[str] = set()
    for key in ranked:
        names = (name for name in ranked if key in name.split() and name != key)
        key = next((name for name in names if vector[name] > vector[key] / 2), key)
        if said.isdisjoint(key.split()) and not key.isdigit():
            chosen.append(spelled[key])
            said.update(key.split())
    return tuple(chosen[:KEYWORDS])


def _words(title: str, text: str) -> list[_Word]:
    stop, words = vocabulary().stop, []
    whole = _STRAY_MARKUP.sub(" ", f"{title}. {text}"[:MAX_TEXT])
    for token in _TOKEN.finditer(whole):
        word = fold(token[2])
        is_number = word.isdigit() and len(word) != 4  # a year is kept
        says_little = word in stop or is_number or not 1 < len(word) <= _LONGEST_WORD
        if word:
            follows_on = not _PUNCTUATION.search(token[1])
            words.append(_Word(token[2], None if says_little else stem(word), follows_on))
    return words


def _terms(words: Sequence[_Word]) -> Iterator[tuple[int, str, str]]:
    """Each term's position, key and spelling."""
    for position, word in enumerate(words):
        if word.term:
            yield position, word.term, word.written
            before = words[position - 1]
            capitals = word.written[0].isupper() and before.written[0].isupper()
            if position and before.term and word.follows_on and capitals:
                yield position, f"{before.term} {word.term}", f"{before.written} {word.written}"


def _passages(words: Sequence[_Word]) -> Iterator[int]:
    lowered = [word.written.lower() for word in words]
    return map(hash, zip(*(lowered[offset:] for offset in range(_PASSAGE_WORDS)), strict=False))
