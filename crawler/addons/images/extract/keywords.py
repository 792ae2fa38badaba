"""Tsapatsoulis's learning-free model: nouns, ranked by term frequency over Zipf probability."""

from collections import Counter
from functools import cache

from crawler.addons.images.extract.model import ImageContext
from crawler.addons.images.extract.nouns import nouns_in
from crawler.attributes.words import stem
from crawler.text import fold

C, K = 0.12, 1.1
# The model fits K ** rank to the 25 commonest words. Past this rank it outgrows the rank itself,
# and would soon let no term frequency count: by rank 400 it is 10 ** 16.
LAST_CORRECTED_RANK = 38
RARE_RANK = 1000  # rarer words are all alike; else a misspelling would beat any subject
MOST_KEYWORDS = 5


def probability(rank: int) -> float:
    """The model's formula 3, as in its table 1: K is raised to the rank, not multiplied by it."""
    return C / (rank + K ** min(rank, LAST_CORRECTED_RANK))


def pick_keywords(context: ImageContext, language: str = "en") -> tuple[str, ...]:
    """The best first. `language` is a page's `lang`; an unknown one is taken for English."""
    language = language.lower().replace("_", "-").partition("-")[0].strip()
    language = language if language in _languages() else "en"
    frequency: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for part in context.parts:
        for noun in nouns_in(part, english=language == "en"):
            term = spelling.setdefault(stem(fold(noun)), noun)
            frequency[term] += 1
    ranks = _ranks(language)
    score = {term: n / probability(ranks.get(term, RARE_RANK)) for term, n in frequency.items()}
    return tuple(sorted(score, key=lambda term: -score[term])[:MOST_KEYWORDS])


@cache
def _languages() -> frozenset[str]:
    from wordfreq import available_languages

    return frozenset(available_languages("small"))


@cache
def _ranks(language: str) -> dict[str, int]:
    from wordfreq import top_n_list

    return {word: n for n, word in enumerate(top_n_list(language, RARE_RANK, "small"), start=1)}
