"""A list's blocks as records: title, address, text, columns and fields."""

from dataclasses import dataclass

from crawler.records.blocks import Block, Group
from crawler.records.columns import align
from crawler.records.fields import FieldReader
from crawler.records.flatten import LONGEST_TEXT
from crawler.records.identity import record_keys
from crawler.records.labels import Labelled, read_labels
from crawler.records.links import main_links
from crawler.records.model import Record
from crawler.records.naming import FieldContext
from crawler.records.nodes import PageNode
from crawler.records.outline import Span
from crawler.records.searches import searches_again
from crawler.records.tables import column_names, named_cells
from crawler.records.titles import choose_titles, title_text

LONGEST_TITLE = 300


@dataclass(frozen=True)
class LocatedRecord:
    """A record, and the parts of the page that it was read from."""

    record: Record
    block: Block
    title: Span | None
    link: PageNode | None


def read_records(group: Group, context: FieldContext) -> list[LocatedRecord]:
    outline = group[0].outline
    names = column_names(group[0])
    cells = [named_cells(block.head, names) for block in group] if names else [{}] * len(group)
    columns, labels = align(group), labels_of(group, cells)
    titles = choose_titles(group, columns, labels)
    links = _own_links(group, main_links(group, titles), is_table=bool(names))
    urls = [outline.address(link) if link else None for link in links]
    fields = FieldReader(group, columns, titles, context).read(labels, urls)
    texts = [block.text[:LONGEST_TEXT] for block in group]
    named = [title_text(*each)[:LONGEST_TITLE] for each in zip(group, titles, strict=True)]
    keys = record_keys(urls, named, texts, outline.typed)
    found = []
    for at, block in enumerate(group):
        row = {name: outline.text(cell)[:LONGEST_TEXT] for name, cell in cells[at].items()}
        row = {name: text for name, text in row.items() if text or not name.startswith("column ")}
        record = Record(named[at], urls[at], texts[at], row, keys[at], fields[at])
        found.append(LocatedRecord(record, block, titles[at], links[at]))
    return found


def labels_of(group: Group, cells: list[dict[str, PageNode]]) -> list[dict[str, Labelled]]:
    """Each record's values by their headings, or else by their own labels."""
    if not any(cells):
        return read_labels(group)
    return [
        {
            name: Labelled(c.start, c.end)
            for name, c in row.items()
            if not name.startswith("column ")
        }
        for row in cells
    ]


def _own_links(group: Group, links: list[PageNode | None], is_table: bool) -> list[PageNode | None]:
    """A link that most rows share, such as their category's, is the address of none."""
    if not is_table:
        return links
    outline = group[0].outline
    urls = [outline.address(link) if link else None for link in links]
    distinct = len(set(urls) - {None})
    if len(group) > 2 and 2 * distinct < sum(map(bool, urls)):
        return [None] * len(group)
    return [
        None if url and distinct < len(group) and searches_again(outline, url) else link
        for link, url in zip(links, urls, strict=True)
    ]
