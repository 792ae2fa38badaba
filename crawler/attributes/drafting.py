"""A new topic from a few words and example sites, with no training set."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from wordfreq import available_languages, word_frequency

from crawler.attributes.builder import AGREEMENT, AttributeBuilder
from crawler.attributes.lexicon import common_attributes
from crawler.attributes.pool import Pooled
from crawler.attributes.synonyms import everyday_synonyms
from crawler.attributes.topic_fit import prose_of
from crawler.attributes.topics import Topic, TopicAttribute, phrase_list
from crawler.attributes.words import stem, stems, written_words
from crawler.forms.model import Form
from crawler.language.glossary import find_word, spelling
from crawler.language.segments import UNSPACED, segmented
from crawler.pages.page import Page
from crawler.resources import word_lists
from crawler.text import fold

_VOCABULARY, _RELATED, _ATTRIBUTES = 20, 30, 30  # the most of each that examples may give
_MIN_LOG_RATIO = math.log(15)  # a word must be this much commoner than in the language at large
_SHARE_OF_BEST = 0.3
_COMMON_WORD = 1e-4  # a frequency over which a word is in pages about anything
_FUNCTION_WORD = 4e-4
_UNKNOWN_WORD = 1e-6
_TEXT_READ = 50_000  # characters of each page
# wordfreq needs further packages to split these into words.
_UNSPLIT_LANGUAGES = frozenset({"ja", "ko", "zh"})


@dataclass(frozen=True)
class ExampleSite:
    """What was read of one example site."""

    pages: tuple[Page, ...]
    forms: tuple[tuple[Form, Page], ...]  # the searchable ones


def draft_topic(name: str, words: Sequence[str], examples: Sequence[ExampleSite]) -> Topic:
    """The vocabulary is the user's words, then the examples'. Examples give the attributes too."""
    vocabulary, related = _key_words(examples)
    vocabulary = _distinct([*words, *vocabulary]) or (name.replace("-", " "),)
    synonyms = [synonym for word in words for synonym in everyday_synonyms(word)]
    related = _distinct([*vocabulary, *related, *synonyms])[len(vocabulary) :]
    builder = AttributeBuilder(Topic(name, vocabulary=vocabulary))
    for example in examples:
        for form, page in example.forms:
            builder.read(form, page, on_topic=True)
    pooled = builder.pool.of_topic(name)[:_ATTRIBUTES]
    agreement = min(AGREEMENT, len({source for each in pooled for source in each.sources}))
    attributes = tuple(_attribute(each, agreement) for each in pooled)
    return Topic(name, vocabulary=vocabulary, related=related, attributes=attributes)


def _attribute(pooled: Pooled, agreement: int) -> TopicAttribute:
    if pooled.name in common_attributes():
        return TopicAttribute(pooled.name)
    return TopicAttribute(
        pooled.name,
        words=_distinct(pooled.labels + pooled.identifiers),
        values=phrase_list([text for text in pooled.values if not {",", ";"} & set(text)]),
        telling=len(pooled.sources) >= agreement,
    )


def _key_words(examples: Sequence[ExampleSite]) -> tuple[Sequence[str], Sequence[str]]:
    """The examples' distinctive words: those for the vocabulary, and the related ones.

    A word on only one of several sites may be specific to it, so it is at most related.
    """
    scores: Counter[str] = Counter()
    sites: Counter[str] = Counter()
    written: dict[str, str] = {}
    everyday = set()
    for example in examples:
        for key, (word, score, frequency) in _distinctive_words(example).items():
            written.setdefault(key, word)
            sites[key] += 1
            scores[key] += round(100 * score)
            if frequency > _COMMON_WORD:
                everyday.add(key)
    ranked = sorted(scores, key=lambda key: (-sites[key], -scores[key], key))
    enough = min(len(examples), max(AGREEMENT, len(examples) // 2))
    # One site cannot show that an everyday word belongs to the topic, unless its title has it.
    doubtful = everyday - set(stems(examples[0].pages[0].title)) if len(examples) == 1 else set()
    sure = [key for key in ranked if sites[key] >= enough and key not in doubtful]
    least = _SHARE_OF_BEST * max((scores[key] for key in sure), default=0)
    sure = [key for key in sure if scores[key] >= least]
    sure = sure[: _VOCABULARY if len(examples) > 1 else _VOCABULARY // 2]
    rest = [key for key in ranked if key not in sure][:_RELATED]
    return [written[key] for key in sure], [written[key] for key in rest]


def _distinctive_words(example: ExampleSite) -> dict[str, tuple[str, float, float]]:
    """By stem: a word's spelling, its score, and its frequency in the language."""
    counts: Counter[str] = Counter()
    for page in example.pages:
        named = f"{page.title} {page.meta.get('description', '')} {page.meta.get('keywords', '')} "
        counts.update(written_words(segmented(2 * named[:1000] + prose_of(page, _TEXT_READ))))
    language, total = _language(example.pages[0]), max(counts.total(), 300)
    uses: Counter[str] = Counter()
    for word, count in counts.items():
        uses[stem(fold(word))] += count
    found: dict[str, tuple[str, float, float]] = {}
    for word, _ in counts.most_common(2000):
        key = stem(fold(word))
        short = len(word) < (2 if UNSPACED.match(word) else 3)
        if key in found or uses[key] < 2 or short or len(word) >= 30 or key in _boilerplate():
            continue
        frequency = max(
            word_frequency(word, each, minimum=_UNKNOWN_WORD) for each in (language, "en")
        )
        if not word.isascii() and (entry := find_word(spelling(word))):
            frequency = max(frequency, 10 ** (entry.zipf - 9))
        surprise = math.log(uses[key] / total / frequency)
        if surprise >= _MIN_LOG_RATIO and frequency < _FUNCTION_WORD:
            found[key] = (word, surprise * math.log(1 + uses[key]), frequency)
    return found


def _language(page: Page) -> str:
    """The language whose commonest words the page uses most. Its `lang` is too often wrong."""
    sample = written_words(prose_of(page, 2000))
    stated = page.root.get("lang", "")[:2].lower()
    known = available_languages().keys() - _UNSPLIT_LANGUAGES
    others = [] if _share_known(sample, "en") > 0.9 else ["de", "fr", "es", "it", "pt", "nl", "pl"]
    candidates = dict.fromkeys([*([stated] if stated in known else []), "en", *others])
    return max(candidates, key=lambda language: _share_known(sample, language))


def _share_known(words: Sequence[str], language: str) -> float:
    return sum(word_frequency(word, language) > _UNKNOWN_WORD for word in words) / (len(words) or 1)


def _distinct(phrases: Sequence[str]) -> tuple[str, ...]:
    first: dict[tuple[str, ...], str] = {}
    for phrase in phrases:
        first.setdefault(tuple(stems(phrase)), phrase)
    return tuple(phrase for key, phrase in first.items() if key)


@cache
def _boilerplate() -> frozenset[str]:
    return frozenset(stems(word_lists("boilerplate")["words"]))
