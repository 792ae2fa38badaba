"""The ways in which a page's elements could be a list of records."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from crawler.pages.text import INLINE, Element, squeeze
from crawler.records.outline import Outline, TextSize, total
from crawler.records.words import RECORD, marks_of

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_ALONE = frozenset({"li", "tr", "dt", "article"})  # a record even with none beside it
_BOXES = ("p", "div", "td")
_NEVER = frozenset({"html", "body", "thead", "tfoot", "th", "dd", "br", "hr", "label", "form"})
_EMPHASIS = frozenset({"b", "em", "i", "mark", "strong", "br", "wbr", "u", "font"})
_LONGEST_RUN = 12
_MOST_CLASSES = 6
_SHAPE_ELEMENTS = 80


@dataclass(frozen=True, eq=False)
class Block:
    """A candidate record: an element, or a run of siblings with the text between them."""

    outline: Outline
    nodes: tuple[Element, ...]
    is_run: bool = False

    @property
    def head(self) -> Element:
        return self.nodes[0]

    @cached_property
    def size(self) -> TextSize:
        sizes = [self.outline.sizes[node] for node in self.nodes]
        if self.is_run and (parent := self.head.getparent()) is not None:
            sizes += [self.outline.size_of_text(node.tail, parent) for node in self.nodes]
        return total(sizes)

    @cached_property
    def text(self) -> str:
        pieces = (self.outline.spaced_text(n) + (n.tail or "") * self.is_run for n in self.nodes)
        return squeeze("".join(pieces))

    @cached_property
    def links(self) -> list[Element]:
        return [each for each in self.elements() if each.tag == "a" and "href" in each.attrib]

    @cached_property
    def shape(self) -> frozenset[str]:
        """Its kinds of element, each with its parent's."""
        inner = islice(self.elements(), _SHAPE_ELEMENTS)
        return frozenset(
            f"{parent.tag!s}/{each.tag!s}"
            for each in inner
            if each.tag not in _EMPHASIS and (parent := each.getparent()) is not None
        )

    def elements(self) -> Iterator[Element]:
        return (each for node in self.nodes for each in self.outline.walk(node))


Group = tuple[Block, ...]


def groups_under(outline: Outline, parent: Element) -> Iterator[Group]:
    """Each set of like children, alone and with what follows each of them."""
    children = outline.children(parent)
    for heads in _like_children(outline, children):
        first = heads[0]
        if len(heads) > 1 or first.tag in _ALONE or marks_of(first) & RECORD:
            if first.tag != "dt":
                yield tuple(Block(outline, (head,)) for head in heads)
        elif not (outline.sizes[first].links and first.tag in (*HEADINGS, *_BOXES, "a", "b")):
            continue
        elif first.tag in _BOXES or _has_heading(first):
            yield (Block(outline, (first,)),)
        if runs := runs_from(outline, heads):
            yield runs


def _like_children(outline: Outline, children: list[Element]) -> list[tuple[Element, ...]]:
    by_tag: defaultdict[object, list[Element]] = defaultdict(list)
    for child in children:
        size = outline.sizes[child]
        if child.tag not in _NEVER and (size.letters or size.links) and not _heads_table(child):
            by_tag[child.tag].append(child)
    sets: list[Sequence[Element]] = []
    for tag, same in by_tag.items():
        if tag == "td":  # a cell is a record only in a table that lays out a grid
            same = [cell for cell in same if _is_card(outline, cell)]
        classes = Counter(name for each in same for name in each.get("class", "").split())
        sets += [same, [each for each in same if outline.sizes[each].links]]
        sets += [
            [each for each in same if name in each.get("class", "").split()]
            for name, _ in classes.most_common(_MOST_CLASSES)
        ]
        if tag == "tr":
            widths = Counter(len(row) for row in same).most_common(2)
            sets += [[row for row in same if len(row) == width] for width, _ in widths]
    return [heads for heads in dict.fromkeys(map(tuple, sets)) if heads]


def _has_heading(element: Element) -> bool:
    return next(element.iterdescendants(*HEADINGS), None) is not None


def _heads_table(row: Element) -> bool:
    if row.tag != "tr":
        return False
    parent = row.getparent()
    return row.find("td") is None or (parent is not None and parent.tag in ("thead", "tfoot"))


def _is_card(outline: Outline, cell: Element) -> bool:
    inside = cell.iterdescendants()
    return bool(outline.sizes[cell].links) and any(each.tag not in INLINE for each in inside)


def runs_from(outline: Outline, heads: Sequence[Element]) -> Group:
    """Each head with the siblings up to the next. Empty if that adds nothing to the heads."""
    starts = set(heads)
    runs = []
    for head in heads:
        run = [head]
        for node in islice(head.itersiblings(), _LONGEST_RUN):
            if node in starts or _ends_run(node, head):
                break
            if node in outline.sizes and (node not in outline.aside or head in outline.aside):
                run.append(node)
        runs.append(run)
    if heads[0].tag in INLINE and all(node.tag in INLINE for run in runs for node in run):
        return ()  # the links of one line
    if len(runs) > 1:  # the last has no next head to stop it
        usual = {kind_of(node) for run in runs[:-1] for node in run[1:]}
        last = runs[-1][: max(map(len, runs[:-1]))]
        odd = (at for at, node in enumerate(last) if at and kind_of(node) not in usual)
        runs[-1] = last[: next(odd, len(last))]
    blocks = tuple(Block(outline, tuple(run), is_run=True) for run in runs)
    grown = sum(block.size.letters > outline.sizes[block.head].letters + 2 for block in blocks)
    # Stripes, such as `odd` and `even`, make like records look like a head and its body.
    striped = any(
        node.tag == block.head.tag
        and node.tag not in INLINE
        and Block(outline, (node,)).shape == Block(outline, (block.head,)).shape
        and len(node) == len(block.head)
        for block in blocks[:3]
        for node in block.nodes[1:]
    )
    return blocks if heads[0].tag == "dt" or (2 * grown >= len(blocks) and not striped) else ()


def _ends_run(node: Element, head: Element) -> bool:
    if node.tag in HEADINGS:
        return head.tag not in HEADINGS or str(node.tag) <= str(head.tag)
    return node.tag == "form" or (head.tag == "dt" and node.tag != "dd")


def kind_of(element: Element) -> str:
    """Its tag and first class, which is seldom the one that varies from record to record."""
    first = next(iter(element.get("class", "").split()), "")
    return f"{element.tag!s}.{first.rstrip('0123456789')}"


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1.0


def usual_shape(group: Group) -> frozenset[str]:
    counts = Counter(part for block in group for part in block.shape)
    return frozenset(part for part, count in counts.items() if 2 * count > len(group))
