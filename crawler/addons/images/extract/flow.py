"""A page as a row of runs of text, with each image's place among them. It takes one walk."""

from dataclasses import dataclass
from functools import lru_cache

from lxml import etree

from crawler.addons.images.extract.vocabulary import names_of, vocabulary
from crawler.pages.parse import FORM_END
from crawler.pages.text import INLINE, UNSEEN, Element, squeeze

LONGEST_RUN = 1000

_SKIPPED = UNSEEN | {"select", "textarea", "iframe", "video", "audio"}
_RUNNING = INLINE | {"br", "ins", "del", FORM_END}
_SET_APART = frozenset({"em", "i", "small", "center", "cite"})
_ROLE_OF_TAG = {
    "figcaption": "caption",
    "caption": "caption",
    "time": "aside",
    "button": "aside",
    "noscript": "aside",
    "nav": "aside",
} | {f"h{level}": "title" for level in range(1, 7)}


@dataclass(frozen=True, eq=False)
class Run:
    """Text that nothing breaks: a paragraph, a headline, a caption."""

    text: str
    holder: Element  # what its longest piece is directly in
    link: Element | None  # the link that holds most of it
    is_set_apart: bool  # all in italics, small or centred, as captions are


class Flow:
    def __init__(self, root: Element) -> None:
        self.runs: list[Run] = []
        self.spans: dict[Element, range] = {}  # of runs, for each image and all that holds one
        self._pieces: list[tuple[str, Element, Element | None, bool]] = []
        self._walk(root)

    def _walk(self, root: Element) -> None:
        images = 0
        # Each open element, its first run, images before it, link, emphasis, and if it is a block.
        stack: list[tuple[Element, int, int, Element | None, bool, bool]] = []
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, node in walk:
            if event == "start":
                link, apart = stack[-1][3:5] if stack else (None, False)
                tag = node.tag
                breaks = tag not in _RUNNING or (tag in ("span", "a") and bool(roles_of(node)))
                if breaks or (tag == "br" and _follows_a_break(node)):
                    self._end_run()
                link, apart = node if tag == "a" else link, apart or tag in _SET_APART
                stack.append((node, len(self.runs), images, link, apart, breaks))
                images += tag == "img"
                if tag in _SKIPPED:
                    walk.skip_subtree()
                elif text := " " if tag == "br" else node.text:
                    self._pieces.append((text, node, link, apart))
                continue
            _, first, images_before, _, _, breaks = stack.pop()
            if breaks or images > images_before:
                self._end_run()
            if images > images_before:
                self.spans[node] = range(first, len(self.runs))
            if stack and node.tail:
                self._pieces.append((node.tail, stack[-1][0], *stack[-1][3:5]))

    def _end_run(self) -> None:
        if not self._pieces:
            return
        pieces, self._pieces = self._pieces, []
        if text := squeeze("".join(piece[0] for piece in pieces)):
            longest, holder, link, _ = max(pieces, key=lambda piece: len(piece[0].strip()))
            link = link if 2 * len(longest) > len(text) else None
            apart = all(piece[3] for piece in pieces if piece[0].strip())
            self.runs.append(Run(text[:LONGEST_RUN], holder, link, apart))


def roles_of(element: Element) -> frozenset[str]:
    """Of `caption`, `title`, `summary` and `aside`, those that its tag or its names claim."""
    return _roles(str(element.tag), names_of(element))


@lru_cache(maxsize=1 << 13)
def _roles(tag: str, names: frozenset[str]) -> frozenset[str]:
    named = {role for role, words in vocabulary().roles.items() if not words.isdisjoint(names)}
    return frozenset(named | {_ROLE_OF_TAG[tag]} if tag in _ROLE_OF_TAG else named)


def _follows_a_break(br: Element) -> bool:
    """Two in a row end a paragraph."""
    before = br.getprevious()
    return before is not None and before.tag == "br" and not (before.tail or "").strip()
