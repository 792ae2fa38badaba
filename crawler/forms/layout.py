"""The text around a control, judged from the markup alone.

Every walk here takes a bounded number of steps, so the cost is linear in a page's controls.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from crawler.forms.controls import control_type
from crawler.pages.parse import FORM_END
from crawler.pages.text import CONTROL_TAGS, INLINE, UNSEEN, Element, squeeze

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "legend", "caption"})

_MOST_STEPS = 90
_MOST_PHRASES = 6
_LONGEST_PIECE = 2000
_IN_LINE = INLINE | {"nobr", "img", "acronym", "o:p"}
_WORDLESS = UNSEEN | {*CONTROL_TAGS, "datalist", "option", "iframe", "noscript"}
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_NO_LABEL = re.compile(r"error|invalid|tooltip|material-(icons|symbols)|dropdown-menu", re.I)
_LETTER = re.compile(r"[^\W_]")


@dataclass(frozen=True)
class TextRun:
    """A run of inline text, with no block boundary inside it."""

    text: str
    holders: tuple[Element, ...]  # the elements around its first words, innermost first
    breaks: int  # block boundaries between it and the control
    outside: bool  # whether it lies beyond the form's tags

    def within(self, *tags: str) -> Element | None:
        return next((holder for holder in self.holders if holder.tag in tags), None)


@dataclass(frozen=True)
class Side:
    """What lies on one side of a control, nearest first, as far as the next control."""

    phrases: tuple[TextRun, ...]
    neighbour: Element | None
    picture: str  # the alt text of an image right beside the control


def lineage(element: Element, most: int) -> tuple[Element, ...]:
    """The element and its `most` nearest ancestors."""
    return (element, *islice(element.iterancestors(), most))


def is_hidden(element: Element) -> bool:
    style = element.get("style")
    return element.get("hidden") is not None or bool(style and _NOT_DISPLAYED.search(style))


def read_side(control: Element, *, backwards: bool) -> Side:
    phrases: list[TextRun] = []
    pieces: list[tuple[str, Element]] = []
    breaks, outside, neighbour, picture = 0, False, None, ""
    for text, node in islice(_walk(control, backwards), _MOST_STEPS):
        if text is not None:
            pieces.append((text[:_LONGEST_PIECE], node))
        elif (tag := node.tag) in CONTROL_TAGS:
            if control_type(node) not in ("hidden", "button", "reset"):
                neighbour = node
                break
        elif tag == "img":
            if not picture and breaks <= 2:
                picture = squeeze(node.get("alt", "")[:_LONGEST_PIECE])
        elif tag not in _IN_LINE and tag not in _WORDLESS:
            if pieces:
                phrases += _phrase(pieces[::-1] if backwards else pieces, breaks, outside)
                pieces.clear()
            breaks += tag != "label"
            outside = outside or tag == ("form" if backwards else FORM_END)
            if len(phrases) == _MOST_PHRASES:
                break
    phrases += _phrase(pieces[::-1] if backwards else pieces, breaks, outside)
    return Side(tuple(phrases), neighbour, picture)


def _phrase(pieces: list[tuple[str, Element]], breaks: int, outside: bool) -> Iterator[TextRun]:
    worded = [at for at, (text, _) in enumerate(pieces) if _LETTER.search(text)]
    # A link at either end is no part of a label: "Keywords <a>Help</a>".
    if kept := [at for at in worded if pieces[at][1].tag != "a"] or worded:
        start = kept[0] if kept[0] > worded[0] else 0
        end = kept[-1] + 1 if kept[-1] < worded[-1] else len(pieces)
        text = squeeze("".join(text for text, _ in pieces[start:end]))
        yield TextRun(text, lineage(pieces[kept[0]][1], 4), breaks, outside)


def _walk(
    start: Element, backwards: bool, entering: bool = False
) -> Iterator[tuple[str | None, Element]]:
    """Away from `start`, or into it: `(text, its holder)`, and `(None, element)` at each tag."""
    node = start
    while True:
        if entering and (node is start or not _is_skipped(node)):
            parent = node
            ahead = next(node.iterchildren(reversed=backwards), None)
            behind = None
        elif (above := node.getparent()) is not None:
            parent = above
            ahead = node.getprevious() if backwards else node.getnext()
            behind = node
        else:
            return
        earlier = ahead if backwards else behind
        if text := parent.text if earlier is None else earlier.tail:
            yield text, parent
        node, entering = (parent, False) if ahead is None else (ahead, True)
        yield None, node


def _is_skipped(element: Element) -> bool:
    if element.tag in _WORDLESS:
        return True
    return element.tag != "label" and (
        is_hidden(element) or bool(_NO_LABEL.search(element.get("class", "")))
    )


def text_of(element: Element) -> str:
    """The text of an element such as a label, without the controls in it."""
    pieces = []
    for text, node in islice(_walk(element, backwards=False, entering=True), _MOST_STEPS):
        if text is not None:
            pieces.append(text[:_LONGEST_PIECE])
        elif node is element:
            break
        elif node.tag not in _IN_LINE:
            pieces.append(" ")
    return squeeze("".join(pieces))


def cell_of(element: Element) -> Element | None:
    return next((each for each in lineage(element, 5) if each.tag in ("td", "th")), None)


def cell_above(cell: Element) -> Element | None:
    """The cell of the row before that starts in the same column."""
    row = cell.getparent()
    if row is None:
        return None
    above = row.getprevious()
    if above is None and (body := row.getparent()) is not None:
        head = body.getprevious() if body.tag == "tbody" else None
        above = None if head is None else next(head.iterchildren(reversed=True), None)
    if above is None or above.tag != "tr":
        return None
    column = sum(map(_span, islice(cell.itersiblings(preceding=True), _MOST_STEPS)))
    for candidate in islice(above, _MOST_STEPS):
        if column <= 0:
            return candidate if column == 0 else None
        column -= _span(candidate)
    return None


def _span(cell: Element) -> int:
    stated = cell.get("colspan", "").strip()[:3]
    return int(stated) if stated.isdecimal() else int(cell.tag in ("td", "th"))
