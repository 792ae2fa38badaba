"""A record's columns, where it is a table's row or a sheet of labelled values."""

from collections import Counter

from crawler.pages.text import Element
from crawler.records.blocks import Block, Group
from crawler.records.outline import Outline

_SORT_MARKS = " ▲▼△▽↑↓⬆⬇⇅↕▴▾:"
_WIDEST_CELL = 50
_LONGEST_LABEL = 40


def cells_of(row: Element) -> list[Element]:
    return [cell for cell in row if cell.tag in ("td", "th")]


def without_heading_row(group: Group) -> Group:
    """Old pages head a table with plain cells, in bold or with links that sort it."""
    first = group[0]
    if first.head.tag != "tr" or len(group) < 2 or _heading_row(first.head) is not None:
        return group
    return group[1:] if _looks_like_headings(first.outline, first.head, group[1].head) else group


def _looks_like_headings(outline: Outline, row: Element, below: Element) -> bool:
    cells = [cell for cell in cells_of(row) if outline.sizes[cell].letters]
    if len(cells) < 2 or any(char.isdigit() for char in outline.text(row)):
        return False
    if outline.mentions_query(outline.text(row)):
        return False
    return (
        not outline.sizes[row].new
        or (_all_bold(cells) and not _all_bold(cells_of(below)))
        or "head" in row.get("class", "").lower()
        or (not outline.sizes[row].links and outline.sizes[below].links > 0)
    )


def _all_bold(cells: list[Element]) -> bool:
    return all(next(cell.iter("b", "strong"), None) is not None for cell in cells)


def _heading_row(row: Element) -> Element | None:
    table = next(row.iterancestors("table"), None)
    if table is None:
        return None
    rows = table.xpath("(tr|*/tr)[position() < 5][count(th) > count(td) or parent::thead]")
    assert isinstance(rows, list)
    headings = [each for each in rows if isinstance(each, Element)]
    return max(reversed(headings), key=lambda each: len(cells_of(each)), default=None)


def column_names(first: Block) -> list[str]:
    """One for each column of the table whose first record this is; none if it has no headings."""
    outline, row = first.outline, first.head
    if row.tag != "tr":
        return []
    heading, above = _heading_row(row), row.getprevious()
    if heading is None and above in outline.sizes and above is not None:
        heading = above if _looks_like_headings(outline, above, row) else None
    names: list[str] = []
    seen: Counter[str] = Counter()
    for cell in [] if heading is None else cells_of(heading):
        for _ in range(_span(cell)):
            name = outline.text(cell).strip(_SORT_MARKS) or f"column {len(names) + 1}"
            seen[name] += 1
            names.append(name if seen[name] == 1 else f"{name} {seen[name]}")
    return names


def named_cells(row: Element, names: list[str]) -> dict[str, Element]:
    cells, at = {}, 0
    for cell in cells_of(row):
        if at < len(names):
            cells[names[at]] = cell
        at += _span(cell)
    return cells


def _span(cell: Element) -> int:
    span = cell.get("colspan", "")
    return min(max(int(span), 1), _WIDEST_CELL) if span.isdecimal() and len(span) < 5 else 1


def labelled_values(group: Group) -> dict[str, str]:
    """The values by label, if the blocks describe one thing and are not a list of things."""
    outline = group[0].outline
    pairs = [cells_of(b.head) if b.head.tag == "tr" else list(b.nodes) for b in group]
    if len(group) < 2 or group[0].head.tag not in ("tr", "dt") or column_names(group[0]):
        return {}
    if any(len(pair) != 2 or outline.sizes.get(pair[0]) is None for pair in pairs):
        return {}
    if any(outline.sizes[label].links for label, _ in pairs):
        return {}
    values = {outline.text(label): outline.text(value) for label, value in pairs}
    if max(map(len, values)) > _LONGEST_LABEL or any(map(outline.mentions_query, values)):
        return {}
    marked = all(label.endswith(":") for label in values) or pairs[0][0].tag == "th"
    mentions = sum(map(outline.mentions_query, values.values()))
    if not marked and not 0 < mentions <= len(values) / 2:
        return {}
    return {label.rstrip(": "): value for label, value in values.items()}
