"""What the link ranker sees of a link: its anchor, URL, nearby words and place in the page.

A feature's name is `signal:detail`. The word lists are in seeds/words/links.toml.
"""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache

from crawler.attributes.topics import Topic
from crawler.attributes.words import fold, split_identifier, split_words, stem, stems
from crawler.ranking.model import Lead
from crawler.ranking.url_shape import UrlShape
from crawler.resources import SEEDS

_MAX_WORDS = 4  # of one anchor or name that get a weight of their own
_VERBS = frozenset({"search", "find"})  # they name a page in a few more words: "Find a doctor"
_NUMBER = re.compile(r"\d\d")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_REMEMBERED = 20_000


class WordKinds:
    """The kinds that a word belongs to, by the tables of one word list."""

    def __init__(self, tables: dict[str, dict[str, str]]) -> None:
        self._whole: dict[str, tuple[str, ...]] = {}
        self._parts: dict[str, str] = {}
        for kind, table in tables.items():
            for word in dict.fromkeys(stems(table.get("words", ""))):
                self._whole[word] = (*self._whole.get(word, ()), kind)
            self._parts |= dict.fromkeys(fold(table.get("parts", "")).split(), kind)
        self._part = re.compile("|".join(sorted(self._parts, key=len, reverse=True)))
        self._of_word = lru_cache(_REMEMBERED)(self._look_up)

    def among(self, words: Iterable[str]) -> list[str]:
        return [kind for word in words for kind in self._of_word(word)]

    def _look_up(self, word: str) -> tuple[str, ...]:
        return self._whole.get(stem(word)) or tuple(
            map(self._parts.__getitem__, self._part.findall(word))
        )


class LinkFeatures:
    def __init__(self, topic: Topic) -> None:
        tables = tomllib.loads((SEEDS / "words" / "links.toml").read_text(encoding="utf-8"))
        own = " ".join("".join(split_words(phrase)) for phrase in topic.vocabulary)
        self.kinds = WordKinds(tables["link"] | {"topic": {"words": own}})
        self._place_kinds = WordKinds(tables["place"])
        # A site repeats its menus, folders and stock phrases on page after page.
        self._of_anchor = lru_cache(2048)(self._anchor)
        self._of_place = lru_cache(2048)(self._place)
        self._of_folders = lru_cache(2048)(self._folders)

    def of(self, lead: Lead, shape: UrlShape) -> tuple[str, ...]:
        found = [
            "bias",
            f"source:{lead.source}",
            f"path:depth={min(lead.depth, 4)}",
            *self._name(shape),
            *self._of_folders(shape.segments[:-1]),
        ]
        if lead.source in ("link", "frame"):
            found += self._of_anchor(lead.anchor)
            found += self._of_place(lead.place)
        if lead.around:
            found += (f"around:{kind}" for kind in self.kinds.among(split_words(lead.around)))
        if lead.repeats > 1:
            found.append("place:repeated")
        if shape.language and lead.parent and f"/{shape.language}/" not in lead.parent.lower():
            found.append("url:other-language")
        return tuple(dict.fromkeys(found))

    def _anchor(self, anchor: str) -> tuple[str, ...]:
        words = min(map(split_words, anchor.split(" | ")), key=len)
        size = "0" if not words else "1-2" if len(words) < 3 else "3-4" if len(words) < 5 else "5+"
        found = [f"anchor:words={size}"]
        if _NUMBER.search(anchor) or anchor.isdigit():
            found.append("anchor:number")
        for label in anchor.split(" | "):
            found += self._said("anchor", split_words(label))
        return tuple(found)

    def _name(self, shape: UrlShape) -> list[str]:
        words = split_identifier(shape.name)
        found = self._said("url", words)
        if len(words) > 2:
            found.append("path:slug" if len(words) > 3 else "path:three-words")
        if _NUMBER.search(shape.name) or shape.name.isdigit():
            found.append("path:number")
        if shape.query:
            found.append("path:query" if len(shape.keys) < 3 else "path:long-query")
            kinds = self.kinds.among(split_identifier(shape.query)[:12])
            found += (f"url:query-{kind}" for kind in kinds)
        return found

    def _said(self, signal: str, words: list[str]) -> list[str]:
        """A word in a short label names the page; in a headline it is mostly there by chance."""
        if len(words) > _MAX_WORDS:
            return [f"{signal}:long-{kind}" for kind in self.kinds.among(words)]
        joined = ["".join(words)] if len(words) > 1 else []
        kinds = self.kinds.among(words + joined)
        prefix = f"{signal}:long-" if len(words) > 2 and _VERBS.isdisjoint(kinds) else f"{signal}:"
        return [prefix + kind for kind in kinds] + [f"word:{word[:20]}" for word in words]

    def _folders(self, folders: tuple[str, ...]) -> tuple[str, ...]:
        path = " ".join(folders)
        found = [f"url:folder-{kind}" for kind in self.kinds.among(split_identifier(path))]
        found.append(f"path:folders={min(len(folders), 3)}")
        return (*found, "path:dated") if _YEAR.search(path) else tuple(found)

    def _place(self, place: str) -> tuple[str, ...]:
        steps = place.split("/")
        wide = self._place_kinds.among(split_identifier(place))
        near = self._place_kinds.among(split_identifier(" ".join(steps[-2:])))
        # A whole page can lie in a form or a table, but a menu or a footer is one at any distance.
        kinds = near + [kind for kind in wide if kind in ("menu", "header", "footer")]
        return (*(f"place:{kind}" for kind in kinds), f"place:lists={min(steps.count('li'), 3)}")


@lru_cache(maxsize=16)
def link_features(topic: Topic) -> LinkFeatures:
    return LinkFeatures(topic)
