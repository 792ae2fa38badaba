"""What a page says in place of results: that there are none, or that something failed."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

from crawler.attributes.words import fold
from crawler.pages.text import INLINE, Element
from crawler.records.outline import Outline
from crawler.records.words import ERROR, SAYS_EMPTY, SAYS_ERROR, marks_of

_LONGEST_NOTICE = 400


@dataclass(frozen=True)
class Notices:
    empty: bool
    error: str  # the page's own words


def read_notices(outline: Outline, inside: Container[Element] = ()) -> Notices:
    """Text `inside` the records is skipped: a record may itself mention an error."""
    empty, errors = False, list[str]()
    refused = False  # an error about this query outranks a "nothing found" beside it
    for element in _lines(outline):
        if element in inside:
            continue
        text = outline.text(element)[:_LONGEST_NOTICE]
        said = fold(text)
        for typed in outline.typed:  # a search for "fatal error" has not failed
            said = said.replace(typed, "x") if len(typed) > 3 else said
        if SAYS_EMPTY.search(said):
            empty = True
        elif SAYS_ERROR.search(said) and not _is_link(outline, element):
            errors.insert(0, text)
            refused |= outline.baseline_page is not None and outline.sizes[element].new > 0
        elif _marked_as_error(element):
            errors.append(text)
    return Notices(empty and not refused, max(errors[:2], key=len, default=""))


def _lines(outline: Outline) -> Iterator[Element]:
    """The blocks that have words of their own, outside the navigation."""
    for element, size in outline.sizes.items():
        if size.letters and element.tag not in INLINE and element not in outline.aside:
            blocks = [each for each in outline.children(element) if each.tag not in INLINE]
            if size.letters > sum(outline.sizes[each].letters for each in blocks):
                yield element


def _is_link(outline: Outline, element: Element) -> bool:
    linked = sum(outline.sizes[each].letters for each in outline.walk(element) if each.tag == "a")
    return 2 * linked > outline.sizes[element].letters


def _marked_as_error(element: Element) -> bool:
    near = (element, element.getparent(), *element[:3])
    return any(each is not None and each.tag != "body" and marks_of(each) & ERROR for each in near)
