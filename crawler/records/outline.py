"""A reply's visible elements, with how much each says, and how much of that is new.

The baseline page is the site's reply to a nonsense query. Text that it lacks is new.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from lxml import etree

from crawler.attributes.words import fold, split_words, stem
from crawler.pages.page import Page
from crawler.pages.text import INLINE, UNSEEN, Element, squeeze
from crawler.records.words import (
    HIDDEN,
    LAYOUT,
    RESULTS,
    SURROUNDINGS,
    marks_of,
    words_in,
)

NONSENSE = "qzxjvkwq"

_UNREAD = UNSEEN | {"select", "textarea", "button", "datalist", "noscript", "iframe"}
_STYLED_AWAY = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True)
class TextSize:
    letters: int = 0
    new: int = 0
    links: int = 0
    echoes: int = 0  # lines such as "Results for X", where the baseline page repeats its query too


class Outline:
    def __init__(
        self, page: Page, typed: Sequence[str] = (), baseline_page: "Outline | None" = None
    ):
        self.page = page
        self.typed = [squeeze(fold(text)) for text in typed if text.strip()]
        self.baseline_page = baseline_page
        self.sizes: dict[Element, TextSize] = {}  # children before their parents
        self.aside: set[Element] = set()  # in navigation, facets and the like
        self.among_results: set[Element] = set()
        self._said: set[tuple[object, str]] = set()
        self._measure()

    @cached_property
    def _terms(self) -> list[str]:
        words = [word for text in self.typed for word in split_words(text)]
        return [stem(word) for word in words if len(word) > 2] or words

    @cached_property
    def text_of_page(self) -> str:
        return self.text(self.page.root)

    def mentions_query(self, text: str) -> bool:
        folded = fold(text)
        return any(term in folded for term in self._terms)

    def children(self, element: Element) -> list[Element]:
        return [child for child in element if child in self.sizes]

    def walk(self, element: Element) -> Iterator[Element]:
        return (each for each in element.iter() if each in self.sizes)

    def text(self, element: Element) -> str:
        return squeeze(self.spaced_text(element))

    def spaced_text(self, element: Element) -> str:
        """Its words, with a space wherever a block starts or ends."""
        pieces: list[str] = []
        walk = etree.iterwalk(element, events=("start", "end"))
        for event, node in walk:
            if node.tag not in INLINE or (event == "start" and _abuts(node)):
                pieces.append(" ")
            if event == "end":
                pieces.append("" if node is element else node.tail or "")
            elif node in self.sizes:
                pieces.append(node.text or "")
            else:
                walk.skip_subtree()
        return "".join(pieces)

    def size_of_text(self, text: str | None, parent: Element) -> TextSize:
        if not text or not (said := squeeze(fold(text))):
            return TextSize()
        general = said
        for typed in self.typed:
            general = general.replace(typed, NONSENSE)
        # A sidebar that lists the latest titles must not hide the same titles among the results.
        place = (
            parent in self.aside,
            parent.tag,
            *(e.tag for e in islice(parent.iterancestors(), 2)),
        )
        pattern = _NUMBER.sub("0", general) if len(general) > 12 else general
        self._said |= {(place, said), (place, pattern)}
        known = self.baseline_page._said if self.baseline_page else ()
        echoes = NONSENSE in pattern and (place, pattern) in known
        is_new = (place, said) not in known and (place, pattern) not in known
        letters = len(squeeze(text))
        return TextSize(letters, letters * is_new, echoes=echoes)

    def _measure(self) -> None:
        walk = etree.iterwalk(self.page.root, events=("start", "end"))
        skipped = None
        for event, node in walk:
            if event == "end":
                if node is not skipped:
                    self._add(node)
            elif _is_unseen(node):
                walk.skip_subtree()
                skipped = node
            else:
                self._place(node)

    def _add(self, node: Element) -> None:
        parts = [self.size_of_text(node.text, node)]
        for child in node:
            parts += (self.sizes.get(child, TextSize()), self.size_of_text(child.tail, node))
        self.sizes[node] = total(parts, links=node.tag == "a" and "href" in node.attrib)

    def _place(self, node: Element) -> None:
        if node.tag in ("html", "body"):
            return
        parent, marks = node.getparent(), marks_of(node)
        if node.tag == "main" or node.get("role") == "main":
            return
        if node.tag in ("nav", "aside", "footer") or _marked_aside(node):
            self.aside.add(node)
        elif marks & RESULTS or parent in self.among_results:
            self.among_results.add(node)
        elif parent in self.aside or (node.tag == "header" and _heads_page(node)):
            self.aside.add(node)


def total(sizes: Sequence[TextSize], links: int = 0) -> TextSize:
    return TextSize(
        sum(size.letters for size in sizes),
        sum(size.new for size in sizes),
        sum(size.links for size in sizes) + links,
        sum(size.echoes for size in sizes),
    )


def _marked_aside(node: Element) -> bool:
    if not marks_of(node) & SURROUNDINGS or next(node.iter("main", "h1"), None) is not None:
        return False
    names = f"{node.get('class', '')} {node.get('id', '')} {node.get('role', '')}".split()
    return any(words & SURROUNDINGS and not words & LAYOUT for words in map(words_in, names))


def _heads_page(header: Element) -> bool:
    return next(header.iterancestors("article", "section", "li", "main"), None) is None


def _is_unseen(node: Element) -> bool:
    if node.tag in _UNREAD:
        return True
    if node.tag in ("html", "body"):  # hidden until its scripts have run
        return False
    return (
        "hidden" in node.attrib
        or bool(_STYLED_AWAY.search(node.get("style", "")))
        or (not HIDDEN.isdisjoint(classes := node.get("class", "").split()) and len(classes) < 3)
    )


def _abuts(node: Element) -> bool:
    """Two spans with nothing between them are set apart by a style sheet."""
    before = node.getprevious()
    return before is not None and not before.tail and {node.tag, before.tag} <= {"span", "a"}
