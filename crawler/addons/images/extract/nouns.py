"""The nouns of a text, by how often WordNet's tagged corpus uses each word as one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from crawler.addons.images.extract.vocabulary import vocabulary
from crawler.attributes.wordnet import FOLDER, is_noun
from crawler.text import fold

_TOKEN = re.compile(r"[^\W\d_]{1,30}(?:['’][^\W\d_]+)?|[^\W_]+|[.!?:;,]")
_PART_OF_SPEECH = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
_ENDINGS = {
    "noun": (("s", ""), ("es", ""), ("ies", "y"), ("men", "man")),
    "verb": (
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ed", ""),
        ("ed", "e"),
        ("ing", ""),
        ("ing", "e"),
    ),
    "adj": (("er", ""), ("er", "e"), ("est", ""), ("est", "e")),
    "adv": (),
}
# The least share of a word's uses that must be as a noun.
_WHERE_NOUNS_GO, _ANYWHERE, _WHERE_VERBS_GO = 0.05, 0.3, 0.9


def nouns_in(text: str, *, english: bool = True) -> Iterator[str]:
    """Nouns and proper nouns, in lower case. In another language, all but the stop words."""
    words = vocabulary()
    tokens = _TOKEN.findall(text)
    long = [token for token in tokens if len(token) > 3]
    is_title_case = sum(token[0].isupper() for token in long) > 0.7 * len(long)
    for before, token, after in zip([".", *tokens], tokens, [*tokens[1:], "."], strict=False):
        word = re.split("['’]", token.lower())[0] if english else token.lower()
        if (
            len(word) < 2
            or not word.isalpha()
            or fold(word) in words.stop
            or word in words.not_keywords
        ):
            continue
        is_name = token[0].isupper() and before not in ".!?:" and not is_title_case
        if is_name or not english or _noun_share(word) >= _needed(before.lower(), after):
            yield word


def _needed(before: str, after: str) -> float:
    if before in vocabulary().before_nouns:
        return _WHERE_NOUNS_GO
    is_verbs_place = before in vocabulary().before_verbs or after in vocabulary().after_verbs
    return _WHERE_VERBS_GO if is_verbs_place else _ANYWHERE


@lru_cache(maxsize=1 << 14)
def _noun_share(word: str) -> float:
    """A word that WordNet lacks is taken for a name."""
    uses: Counter[str] = Counter()
    for part, endings in _ENDINGS.items():
        forms = {word[: -len(end)] + base for end, base in endings if word.endswith(end)}
        forms |= {word, _irregular(part).get(word, word)}
        known = [form for form in forms if _is_a(part, form)]
        if known:
            uses[part] = 1 + max(_counts()[part][form] for form in known)
    return uses["noun"] / uses.total() if uses else float(not word.endswith(("ly", "ed")))


def _is_a(part: str, lemma: str) -> bool:
    return is_noun(lemma) if part == "noun" else lemma in _lemmas(part)


@cache
def _lemmas(part: str) -> frozenset[str]:
    return frozenset(line.partition(" ")[0] for line in _lines(f"index.{part}"))


@cache
def _irregular(part: str) -> dict[str, str]:
    return {form: base for form, base, *_ in map(str.split, _lines(f"{part}.exc"))}


@cache
def _counts() -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sense, _, count in map(str.split, _lines("cntlist.rev")):
        lemma, _, kind = sense.partition("%")
        counts[_PART_OF_SPEECH[kind[0]]][lemma] += int(count)
    return counts


def _lines(name: str) -> list[str]:
    return (FOLDER / name).read_text("utf-8").splitlines()
