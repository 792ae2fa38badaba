"""The text that a person sees in a part of a page."""

import re

from lxml import etree

Element = etree._Element

CONTROL_TAGS = ("input", "select", "textarea", "button")
UNSEEN = frozenset({"head", "script", "style", "template", "svg", "title"})
INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "big", "cite", "code", "em", "font", "i", "kbd", "mark", "q", "s"}
    | {"small", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr"}
)

_LONG_TEXT = 50_000
_PIECE = re.compile(rf"\S.{{0,{_LONG_TEXT}}}\S*", re.DOTALL)


def squeeze(text: str) -> str:
    if len(text) <= _LONG_TEXT:
        return " ".join(text.split())
    # A list of all its words would take thirty times the text's memory.
    return " ".join(" ".join(piece[0].split()) for piece in _PIECE.finditer(text))


def visible_text(element: Element) -> str:
    """The words inside `element`, with a space wherever a block starts or ends."""
    if not len(element):
        return "" if element.tag in UNSEEN else squeeze(element.text or "")
    pieces: list[str] = []
    walk = etree.iterwalk(element, events=("start", "end"))
    for event, node in walk:
        if node.tag not in INLINE:
            pieces.append(" ")
        if event == "end":
            pieces.append("" if node is element else node.tail or "")
        elif node.tag in UNSEEN:
            walk.skip_subtree()
        else:
            pieces.append(node.text or "")
    return squeeze("".join(pieces))
