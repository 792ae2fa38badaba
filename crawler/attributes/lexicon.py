"""The attributes that a topic's forms may have, indexed by the words for them."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from crawler.attributes.field_words import CODE, HOLDS, QUALIFIERS, SLIGHT, VAGUE
from crawler.attributes.synonyms import Thesaurus
from crawler.attributes.topics import Holds, Topic, TopicAttribute, attributes_from, builtin_topics
from crawler.attributes.wordnet_index import noun_senses
from crawler.attributes.words import Phrases, split_compound, stem, stems
from crawler.resources import SEEDS


@dataclass(frozen=True)
class Meaning:
    attribute: str
    firm: bool  # one of its words, and not a mere hint


@cache
def common_attributes() -> dict[str, TopicAttribute]:
    text = (SEEDS / "words" / "attributes.toml").read_text(encoding="utf-8")
    return {attribute.name: attribute for attribute in attributes_from(tomllib.loads(text))}


class Lexicon:
    """A topic's own attributes, and behind them those that every topic has."""

    def __init__(self, topic: Topic) -> None:
        self.own = {attribute.name: attribute for attribute in topic.attributes}
        common = common_attributes()
        self.holds: dict[str, Holds] = {name: each.holds for name, each in self.own.items()}
        for name, each in common.items():
            if self.holds.get(name, "anything") == "anything":
                self.holds[name] = each.holds

        own = [entry for each in topic.attributes for entry in _entries(each)]
        taken: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        for text, meaning in own:
            taken[_core(text)].add(meaning.attribute)
        inherited = [
            (text, meaning)
            for each in common.values()
            for text, meaning in _entries(each)
            if not any(self._rivals(each.name, rival) for rival in taken.get(_core(text), ()))
        ]
        self._entries = own + inherited
        self.phrases = Phrases(self._entries + [(_joined(t), m) for t, m in self._entries])
        everything = (*topic.attributes, *common.values())
        self.values = Phrases((value, each.name) for each in everything for value in each.values)

    def pair(self, holds: Holds) -> tuple[str, ...]:
        """The topic's two places, dates or times, if it has two: where it starts and ends."""
        names = tuple(name for name in self.own if self.holds[name] == holds)
        return names if len(names) == 2 and holds in ("place", "date", "time") else ()

    @cached_property
    def thesaurus(self) -> Thesaurus:
        return Thesaurus(
            text
            for text, meaning in self._entries
            if meaning.firm and len(text) > 3 and text.isascii() and text not in SLIGHT
        )

    def _rivals(self, one: str, other: str) -> bool:
        kinds = {self.holds[one], self.holds[other]}
        return one != other and (len(kinds) == 1 or "anything" in kinds)


lexicon_of = lru_cache(maxsize=64)(Lexicon)


class Splitter:
    """Splits run-together words, such as `pickuploc` and `Anreisedatum`, into known ones."""

    def __init__(self, topic: Topic) -> None:
        topics = (topic, *builtin_topics())
        attributes = (*common_attributes().values(), *(a for t in topics for a in t.attributes))
        texts = [text for attribute in attributes for text, _ in _entries(attribute)]
        texts += [text for each in topics for text in (*each.vocabulary, *each.related)]
        self._known = {*stems(" ".join(texts)), *CODE, *QUALIFIERS, *VAGUE}
        self.identifier = lru_cache(maxsize=1 << 14)(self._identifier)
        self.word = lru_cache(maxsize=1 << 14)(self._word)

    def _word(self, word: str) -> list[str]:
        pieces = split_compound(word, self._known, shortest=4)
        return [word] if len(pieces) > 1 and noun_senses(stem(word)) else pieces

    def _identifier(self, word: str) -> list[str]:
        pieces = self._pieces(word)
        return [word] if len(pieces) > 1 and noun_senses(stem(word)) else pieces  # `platform`

    def _pieces(self, word: str) -> list[str]:
        if len(pieces := split_compound(word, self._known)) > 1 or stem(word) in self._known:
            return pieces
        for cut in (1, 2, 3):  # a programmer's own prefix, as in `clocation`
            if len(word) - cut <= 3 + (cut > 1):
                break
            rest = split_compound(word[cut:], self._known, shortest=3)
            if stem(rest[0]) in self._known:
                return [word[:cut], *rest]
        return pieces


splitter_of = lru_cache(maxsize=16)(Splitter)


def _entries(attribute: TopicAttribute) -> Iterator[tuple[str, Meaning]]:
    name = attribute.name.replace("_", " ")
    for text in attribute.words if name in attribute.hints else (name, *attribute.words):
        yield text, Meaning(attribute.name, firm=True)
    for text in attribute.hints:
        yield text, Meaning(attribute.name, firm=False)


def _core(text: str) -> tuple[str, ...]:
    """A topic that takes the word `arrival` takes `arrival date` with it."""
    words = tuple(stems(text))
    return words[:-1] if len(words) > 1 and words[-1:] in HOLDS.meanings else words


def _joined(text: str) -> str:
    return text.replace(" ", "").replace("-", "")
