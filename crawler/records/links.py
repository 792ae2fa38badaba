"""Which of a record's links leads to the record."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from urllib.parse import parse_qsl, unquote_plus

from crawler.attributes.words import fold
from crawler.net.urls import site_of
from crawler.pages.text import Element, squeeze
from crawler.records.blocks import HEADINGS, Block, Group
from crawler.records.outline import Outline
from crawler.records.words import ACTIONS, SIDE_PATHS, TITLE, marks_of, plain, words_in

_MOST_LINKS = 12


@dataclass(frozen=True)
class RecordLink:
    element: Element
    url: str
    text: str
    place: str  # the same for the link that does the same job in another record
    is_title: bool


def main_links(group: Group) -> list[RecordLink | None]:
    """One for each block."""
    links = [_links_of(block) for block in group]
    by_place: dict[str, list[RecordLink]] = {}
    merit: Counter[str] = Counter()
    for own in links:
        for link in own:
            by_place.setdefault(link.place, []).append(link)
    outline = group[0].outline
    for own in links:
        repeats = Counter(link.url for link in own)
        for order, link in enumerate(own):
            merit[link.place] += _merit(outline, link, order, repeats[link.url])
    worth = {
        place: (merit[place] / len(same) + 12 * len({link.url for link in same}) / len(group))
        for place, same in by_place.items()
    }
    return [max(own, key=lambda link: worth[link.place], default=None) for own in links]


def _merit(outline: Outline, link: RecordLink, order: int, repeats: int) -> int:
    beside = words_in(link.url.split("/", 3)[3][:200]) | marks_of(link.element)
    return (
        4 * link.is_title
        + 3 * (order == 0)
        + 2 * (repeats > 1)
        + (len(link.text) > 15)
        + (site_of(link.url) == site_of(outline.page.url))
        - 4 * bool(beside & SIDE_PATHS)
        - 5 * (plain(link.text) in ACTIONS)
        - 6 * searches_again(outline, link.url)
    )


def _links_of(block: Block) -> list[RecordLink]:
    found = []
    seen: Counter[str] = Counter()
    for element in block.links[:_MOST_LINKS]:
        if url := address_of(block.outline, element):
            above = _up_to(element, block.nodes)
            place = "/".join(_step(each) for each in above)
            seen[place] += 1
            around = (*above[:3], *islice(element.iterdescendants(), 6))
            is_title = any(each.tag in HEADINGS or marks_of(each) & TITLE for each in around)
            text = block.outline.text(element)
            found.append(RecordLink(element, url, text, f"{place} {seen[place]}", is_title))
    return found


def _up_to(element: Element, tops: Sequence[Element]) -> list[Element]:
    line = [element]
    while line[-1] not in tops and (parent := line[-1].getparent()) is not None:
        line.append(parent)
    return line


def _step(element: Element) -> str:
    row = element.getparent()
    return (
        f"td{row.index(element)}" if element.tag == "td" and row is not None else str(element.tag)
    )


def address_of(outline: Outline, link: Element) -> str | None:
    """With its fragment, which may be all that tells two records apart."""
    reference, mark, fragment = link.get("href", "").strip().partition("#")
    url = outline.page.resolve(reference) if reference else None
    return url and url + (mark + fragment if fragment else "")


def searches_again(outline: Outline, url: str) -> bool:
    """Whether a link keeps the page's query, as facets, sort orders and other pages do."""
    path, _, query = url.partition("#")[0].partition("?")
    own_path, _, own_query = outline.page.url.partition("?")
    if path.rstrip("/") != own_path.rstrip("/"):
        return False
    own = {pair for pair in _pairs(own_query) if pair[1]}
    if typed := {pair for pair in own if squeeze(fold(pair[1])) in outline.typed}:
        return not typed.isdisjoint(_pairs(query))
    if own:
        return own <= set(_pairs(query))
    return any(text in fold(unquote_plus(url)) for text in outline.typed)


def is_a_search(outline: Outline, url: str) -> bool:
    """This search again, or one for other words, as "Did you mean" offers."""
    path, _, query = url.partition("?")
    own_path, _, own_query = outline.page.url.partition("?")
    boxes = {name for name, value in _pairs(own_query) if squeeze(fold(value)) in outline.typed}
    others = {name for name, _ in _pairs(query)}
    own = {name for name, _ in parse_qsl(own_query, keep_blank_values=True)}
    return searches_again(outline, url) or (
        path == own_path and bool(boxes & others) and others <= own
    )


def _pairs(query: str) -> list[tuple[str, str]]:
    return parse_qsl(query.replace(";", "&"))
