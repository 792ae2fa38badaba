"""The word lists of `seeds/words/images.toml`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from crawler.attributes.words import split_identifier
from crawler.pages.text import Element
from crawler.resources import word_lists

_LONGEST_NAMES = 300
# Classes that name no role: a post's tags, from blog software, and CSS frameworks' states.
_NOT_A_NAME = re.compile(r"(?:tag|category|has|no|with|is|not|format|type)[-_]|.*[:\[]")
_WHOLE_POST = ("hentry", "publish")


@dataclass(frozen=True)
class ImageWords:
    decoration: frozenset[str]
    marks: frozenset[str]
    profile_folders: frozenset[str]
    decorated: frozenset[str]
    stand_ins: frozenset[str]
    design_folders: frozenset[str]
    trackers: frozenset[str]
    not_keywords: frozenset[str]
    before_nouns: frozenset[str]
    before_verbs: frozenset[str]
    after_verbs: frozenset[str]
    stop: frozenset[str]
    pitch: re.Pattern[str]
    aside: re.Pattern[str]
    roles: Mapping[str, frozenset[str]]


@cache
def vocabulary() -> ImageWords:
    lists = word_lists("images") | word_lists("stop")
    roles = {role: frozenset(words.split()) for role, words in lists.pop("roles").items()}
    pitch, aside = (re.compile(lists.pop(name), re.IGNORECASE) for name in ("pitch", "aside"))
    sets = {name: frozenset(words.split()) for name, words in lists.items()}
    return ImageWords(pitch=pitch, aside=aside, roles=roles, **sets)


def names_of(element: Element) -> frozenset[str]:
    """The words of an element's class, id and itemprop."""
    names = f"{element.get('class', '')} {element.get('id', '')} {element.get('itemprop', '')}"
    return _words_of(names[:_LONGEST_NAMES])


@lru_cache(maxsize=1 << 13)
def _words_of(names: str) -> frozenset[str]:
    telling = (name for name in names.split() if not _NOT_A_NAME.match(name))
    words = frozenset(split_identifier(" ".join(telling)))
    return words if words.isdisjoint(_WHOLE_POST) else frozenset()
