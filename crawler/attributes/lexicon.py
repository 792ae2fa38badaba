"""The attributes that a topic's forms may have, indexed by the words for them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache

from crawler.attributes.field_words import CODE, HOLDS, QUALIFIERS, VAGUE
from crawler.attributes.topics import Holds, Topic, TopicAttribute, attributes_from, builtin_topics
from crawler.attributes.translation import with_english
from crawler.attributes.wordnet import is_noun
from crawler.attributes.words import Phrase, Phrases, segment_words, split_compound, stem, stems
from crawler.resources import word_lists

# `From` alone means an origin on a form of no topic, but a year or a price on a bookshop's.
_ENDS = ("origin", "destination")


@dataclass(frozen=True)
class Meaning:
    attribute: str
    firm: bool  # listed under the attribute's `words`, not its `hints`


@cache
def common_attributes() -> dict[str, TopicAttribute]:
    return {each.name: each for each in attributes_from(word_lists("attributes"))}


class Lexicon:
    """A topic's own attributes, then the common ones. The topic wins a word that both list."""

    def __init__(self, topic: Topic) -> None:
        topic = with_english(topic)
        self.own = {attribute.name: attribute for attribute in topic.attributes}
        common = common_attributes()
        self.holds: dict[str, Holds] = {name: each.holds for name, each in self.own.items()}
        for name, each in common.items():
            if self.holds.get(name, "anything") == "anything":
                self.holds[name] = each.holds

        own = [entry for each in topic.attributes for entry in _entries(each)]
        taken: defaultdict[Phrase, set[str]] = defaultdict(set)
        for phrase, meaning in own:
            taken[_core(phrase)].add(meaning.attribute)
        inherited = [
            (phrase, meaning)
            for each in common.values()
            for phrase, meaning in _entries(each)
            if meaning.firm
            or not (topic.attributes and each.name in _ENDS and each.name not in self.own)
            if not any(self._rivals(each.name, rival) for rival in taken.get(_core(phrase), ()))
        ]
        self.phrases = Phrases(own + inherited)
        everything = (*topic.attributes, *common.values())
        self.values = Phrases((value, each.name) for each in everything for value in each.values)

    def pair(self, holds: Holds) -> tuple[str, ...]:
        """The topic's two places, dates or times, if it has two: where it starts and ends."""
        names = tuple(name for name in self.own if self.holds[name] == holds)
        return names if len(names) == 2 and holds in ("place", "date", "time") else ()

    def firmly_meant(self, text: str) -> list[str]:
        """The attributes that have all of `text` as one of their words."""
        meanings = self.phrases.meanings.get(tuple(stems(text)), ())
        return [meaning.attribute for meaning in meanings if meaning.firm]

    def _rivals(self, one: str, other: str) -> bool:
        kinds = {self.holds[one], self.holds[other]}
        return one != other and (len(kinds) == 1 or "anything" in kinds)


lexicon_of = lru_cache(maxsize=64)(Lexicon)


class Splitter:
    """Splits run-together words, such as `pickuploc` and `Anreisedatum`, into known ones."""

    def __init__(self, topic: Topic) -> None:
        topics = (topic, *builtin_topics())
        attributes = (*common_attributes().values(), *(a for t in topics for a in t.attributes))
        listed = {word for each in attributes for phrase, _ in _entries(each) for word in phrase}
        texts = [text for each in topics for text in (*each.vocabulary, *each.related)]
        self._known = {*listed, *stems(" ".join(texts)), *CODE, *QUALIFIERS, *VAGUE}
        self.identifier = lru_cache(maxsize=1 << 14)(self._identifier)
        self.word = lru_cache(maxsize=1 << 14)(self._word)

    def _word(self, word: str) -> list[str]:
        pieces = split_compound(word, self._known, shortest=4)
        return [word] if len(pieces) > 1 and is_noun(stem(word)) else pieces

    def _identifier(self, word: str) -> list[str]:
        pieces = self._pieces(word)
        return [word] if len(pieces) > 1 and is_noun(stem(word)) else pieces  # `platform`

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


@lru_cache(maxsize=1024)
def _entries(attribute: TopicAttribute) -> list[tuple[Phrase, Meaning]]:
    """Its name, words and hints, each also run together: `check in` and `checkin`."""
    name = attribute.name.replace("_", " ")
    words = attribute.words if name in attribute.hints else (name, *attribute.words)
    entries = []
    for texts, firm in ((words, True), (attribute.hints, False)):
        meaning = Meaning(attribute.name, firm)
        for pieces in map(segment_words, texts):
            entries.append((tuple(map(stem, pieces)), meaning))
            if len(pieces) > 1:
                entries.append(((stem("".join(pieces)),), meaning))
    return entries


def _core(phrase: Phrase) -> Phrase:
    """Drops a type word, so that a topic's `arrival` also overrides the common `arrival date`."""
    return phrase[:-1] if len(phrase) > 1 and phrase[-1:] in HOLDS.meanings else phrase
