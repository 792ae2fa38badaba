"""Filters: the ways to tell an element from the others on its page, as CSS selectors."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import cast

from lxml.cssselect import CSSSelector

from crawler.addons.posts.extract.model import Kind
from crawler.pages.text import Element

Filter = list[tuple[Kind, str]]

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,60}")  # needs no escape in a selector
_PLAIN_VALUE = re.compile(r"[A-Za-z0-9_:. -]{1,60}")
_NUMBERED = re.compile(r"(\D{2,})\d.*")
_NAMING = ("itemprop", "property", "name", "rel", "role")
_LANDMARKS = frozenset({"article", "main", "header", "footer", "address", "h1", "h2"})
_CLASSES = 4
_ANCHORS = 3
_STEPS = 5
_DEEPEST_PATH = 40
_MOST_SIBLINGS = 500  # selecting by position counts them anew for each


def filter_of(element: Element) -> Filter:
    """An element's id, classes and absolute path, and selectors that survive a new layout."""
    found: Filter = [*_names(element), *_within(element), ("tag", _tag(element))]
    line = [element, *islice(element.iterancestors(), _DEEPEST_PATH)]
    if any(len(ancestor) > _MOST_SIBLINGS for ancestor in line[1:]):
        return [(kind, selector) for kind, selector in found if ":nth" not in selector]
    if len(line) <= _DEEPEST_PATH:
        found.append(("path", " > ".join(map(_step, reversed(line)))))
    return found


def own_selectors(element: Element) -> list[str]:
    """Selectors by the element's own attributes, whatever its position."""
    return [selector for _, selector in _names(element)]


def select(root: Element, selector: str) -> list[Element]:
    return cast("list[Element]", _compiled(selector)(root))


@lru_cache(maxsize=4096)
def _compiled(selector: str) -> CSSSelector:
    return CSSSelector(selector, translator="html")


def _names(element: Element) -> Iterator[tuple[Kind, str]]:
    tag = _tag(element)
    for attribute in _NAMING:
        if _PLAIN_VALUE.fullmatch(value := element.get(attribute, "")):
            yield "name", f'{tag}[{attribute}="{value}"]'
    if _PLAIN.fullmatch(name := element.get("id", "")):
        numbered = _NUMBERED.fullmatch(name)  # `post-17` is `post-18` on the next page
        yield "id", f'{tag}[id^="{numbered[1]}"]' if numbered else f"{tag}#{name}"
    classes = list(filter(_PLAIN.fullmatch, element.get("class", "").split()))[:_CLASSES]
    for name in classes:
        yield "class", f"{tag}.{name}"
    if len(classes) > 1:
        yield "classes", ".".join([tag, *classes])


def _within(element: Element) -> Iterator[tuple[Kind, str]]:
    """Selectors that start at a near ancestor with a name."""
    own = [_tag(element), *own_selectors(element)[:2]]
    steps, anchors = [_step(element)], 0
    for ancestor in islice(element.iterancestors(), _STEPS):
        if ancestor.tag in ("html", "body"):  # their classes differ from page to page
            return
        names = own_selectors(ancestor)[:2] + [_tag(ancestor)] * (ancestor.tag in _LANDMARKS)
        for name in names:
            yield from (("within", f"{name} {each}") for each in own)
            yield "within", " > ".join([name, *steps])
        anchors += bool(names)
        if anchors == _ANCHORS:
            return
        steps.insert(0, _step(ancestor))


def _tag(element: Element) -> str:
    return tag if _PLAIN.fullmatch(tag := str(element.tag)) else "*"


def _step(element: Element) -> str:
    tag = _tag(element)
    if tag in ("*", "html", "head", "body"):
        return tag
    return f"{tag}:nth-of-type({1 + sum(1 for _ in element.itersiblings(tag, preceding=True))})"
