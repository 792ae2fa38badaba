"""A list's blocks as records: title, address, text and columns."""

import re
from dataclasses import dataclass, replace
from itertools import islice
from urllib.parse import unquote_plus

from crawler.attributes.words import fold
from crawler.pages.text import Element
from crawler.records.blocks import HEADINGS, Block, Group
from crawler.records.links import RecordLink, address_of, main_links, searches_again
from crawler.records.model import Record
from crawler.records.outline import Outline
from crawler.records.tables import cells_of, column_names, named_cells
from crawler.records.words import ACTIONS, TITLE, VAGUE, marks_of, plain, words_in

LONGEST_TITLE = 300
LONGEST_TEXT = 5000


@dataclass(frozen=True)
class LocatedRecord:
    """A record, and the elements that it was read from."""

    record: Record
    block: Block
    title: Element
    link: Element | None


def read_records(group: Group) -> list[LocatedRecord]:
    outline = group[0].outline
    names = column_names(group[0])
    links = main_links(group)
    # A link that most records share, such as their category's, is the address of none.
    distinct = len({link.url for link in links if link})
    if len(group) > 2 and 2 * distinct < sum(link is not None for link in links) and names:
        links = [None] * len(group)
    found = []
    for block, link in zip(group, links, strict=True):
        if link and names and searches_again(outline, link.url) and distinct < len(group):
            link = None
        cells = named_cells(block.head, names)
        title = _title(block, link, cells)
        columns = {name: outline.text(cell)[:LONGEST_TEXT] for name, cell in cells.items()}
        record = Record(
            title=(outline.text(title) or _described(title) or block.text)[:LONGEST_TITLE],
            url=link.url if link else None,
            text=block.text[:LONGEST_TEXT],
            columns={n: text for n, text in columns.items() if text or not n.startswith("column ")},
        )
        found.append(LocatedRecord(record, block, title, link.element if link else None))
    keys = [(_without_query(outline, each.record.url), each.record.title) for each in found]
    # Snippets and ages differ from query to query, so the text is in the key only if needed.
    by_text = bool(names) and len(set(keys)) < len(keys)
    return [
        replace(
            each,
            record=replace(
                each.record, key=(url, each.record.text if by_text or not url else title)
            ),
        )
        for each, (url, title) in zip(found, keys, strict=True)
    ]


def _without_query(outline: Outline, url: str | None) -> str:
    """A record's link often repeats the query, for highlighting or for a link back."""
    address, mark, fragment = (url or "").partition("#")
    path, _, query = address.partition("?")
    pairs = [pair for pair in re.split("[&;]", query) if pair]
    kept = [pair for pair in pairs if not _carries_query(outline, pair)]
    return path + ("?" + "&".join(kept) if kept else "") + mark + fragment


def _carries_query(outline: Outline, pair: str) -> bool:
    value = fold(unquote_plus(pair.partition("=")[2]))
    return "=" in value or any(value in (text, *text.split()) for text in outline.typed)


def _title(block: Block, link: RecordLink | None, cells: dict[str, Element]) -> Element:
    outline = block.outline
    if link:
        same = [each for each in block.links if address_of(outline, each) == link.url]
        naming = [each for each in same if _names(outline.text(each))]
        if naming:
            best = max(naming, key=lambda each: _is_marked(each))
            # A link round a whole card has its title inside.
            return next((e for e in outline.walk(best) if _is_title(block, e)), best)
    titled = (cell for name, cell in cells.items() if words_in(name) & TITLE)
    marked = (each for each in block.elements() if _is_title(block, each))
    row = cells_of(block.head) if block.head.tag == "tr" else []
    bold = (each for each in block.elements() if each.tag in ("b", "strong", "dt"))
    for options in (titled, marked, row, bold):
        for each in options:
            if _names(outline.text(each)) and plain(outline.text(each)) not in outline.typed * (
                options is bold
            ):
                return each
    return link.element if link and plain(link.text) not in VAGUE else block.head


def _names(text: str) -> bool:
    """Whether it could be a title, as a number or "Details" could not."""
    return any(map(str.isalpha, text)) and plain(text) not in VAGUE | ACTIONS


def _is_marked(link: Element) -> bool:
    around = (link, *islice(link.iterancestors(), 2))
    return any(each.tag in HEADINGS or marks_of(each) & TITLE for each in around)


def _is_title(block: Block, element: Element) -> bool:
    if element.tag in HEADINGS:
        return block.outline.sizes[element].letters > 0
    own = element is not block.head and element.tag != "a"
    return own and bool(marks_of(element) & TITLE - {"label", "summary"})


def _described(element: Element) -> str:
    said = (each.get("alt") or each.get("title") for each in element.iter())
    return next(filter(None, said), "")
