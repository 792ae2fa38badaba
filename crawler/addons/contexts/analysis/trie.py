"""Finding a context's phrases in a text, at a cost that does not grow with their number."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from crawler.addons.contexts.analysis.terms import key_of

_WORD = re.compile(r"(?:[^\W_][\u0300-\u036f]*)+")
_JOINS_WORDS = re.compile(r"[\s'’-]*")


@dataclass(slots=True)
class _Node:
    following: dict[str, "_Node"] = field(default_factory=dict)
    urls: tuple[str, ...] = ()  # at most two: one of them is then not the current page


@dataclass(frozen=True)
class PhraseMatch:
    start: int
    end: int
    key: str


class PhraseTrie:
    def __init__(self, links: Iterable[tuple[str, str]]) -> None:
        """Each link is a phrase's key and a destination."""
        self._root = _Node()
        for key, url in links:
            node = self._root
            for word in key.split():
                node = node.following.get(word) or node.following.setdefault(word, _Node())
            if len(node.urls) < 2 and url not in node.urls:
                node.urls += (url,)

    def longest(self, words: Sequence[str], start: int, page_url: str) -> int:
        """How many words from `start` on make a phrase that leads to another page."""
        node, length = self._root, 0
        for position in range(start, len(words)):
            if (following := node.following.get(words[position])) is None:
                break
            node = following
            if node.urls and node.urls != (page_url,):
                length = position - start + 1
        return length


def find_phrases(
    text: str, tries: Sequence[PhraseTrie], page_url: str = ""
) -> Iterator[PhraseMatch]:
    """From left to right, the longest phrase that any of the tries has."""
    for run in runs_of_words(text):
        words, start = [key_of(word[0]) for word in run], 0
        while start < len(words):
            length = max((trie.longest(words, start, page_url) for trie in tries), default=0)
            if length:
                key = " ".join(words[start : start + length])
                yield PhraseMatch(run[start].start(), run[start + length - 1].end(), key)
            start += length or 1


def runs_of_words(text: str) -> Iterator[list[re.Match[str]]]:
    """No phrase reaches across punctuation."""
    run: list[re.Match[str]] = []
    for word in _WORD.finditer(text):
        if run and not _JOINS_WORDS.fullmatch(text, run[-1].end(), word.start()):
            yield run
            run = []
        run.append(word)
    if run:
        yield run
