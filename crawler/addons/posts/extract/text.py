"""A post's text, and how alike two texts are."""

import re
from collections import Counter
from collections.abc import Container

from lxml import etree

from crawler.pages.text import INLINE, UNSEEN, Element, squeeze
from crawler.text import fold

Bag = Counter[str]

NOT_PROSE = UNSEEN | {"button", "iframe", "noscript", "select", "textarea"}
IN_A_LINE = INLINE | {"del", "dfn", "img", "ins", "label", "samp"}
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")  # Chinese and Japanese have no spaces


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def bag(text: str) -> Bag:
    return Counter(words(text))


def likeness(found: Bag, wanted: Bag) -> float:
    """The F1 of two bags of words."""
    shared = (found & wanted).total()
    return 2 * shared / (found.total() + wanted.total()) if shared else 0.0


def prose(element: Element, without: Container[Element] = ()) -> str:
    """The text, with an empty line between paragraphs. Preformatted text keeps its layout."""
    paragraphs: list[str] = []
    pieces: list[str] = []
    preformatted = 0
    walk = etree.iterwalk(element, events=("start", "end"))
    for event, node in walk:
        tag = node.tag
        if tag == "br" or (preformatted and tag == "div"):
            pieces.append("\n" if event == "end" else "")
        elif tag not in IN_A_LINE and pieces:
            paragraphs.append(_paragraph(pieces, bool(preformatted)))
            pieces = []
        if tag == "pre":
            preformatted += 1 if event == "start" else -1
        if event == "end":
            text = None if node is element else node.tail
        elif tag in NOT_PROSE or node in without:
            walk.skip_subtree()
            continue
        else:
            text = node.text
        if text:
            pieces.append(text if preformatted else text.replace("\n", " "))
    return "\n\n".join(filter(None, [*paragraphs, _paragraph(pieces, False)]))


def _paragraph(pieces: list[str], preformatted: bool) -> str:
    text = "".join(pieces)
    if preformatted:
        return text.rstrip().lstrip("\r\n")
    return "\n".join(filter(None, map(squeeze, text.split("\n"))))
