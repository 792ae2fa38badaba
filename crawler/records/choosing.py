"""Which of a page's lists is the results."""

import heapq
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean

from crawler.pages.text import INLINE, Element
from crawler.records.blocks import (
    HEADINGS,
    Block,
    Group,
    groups_under,
    kind_of,
    likeness,
    runs_from,
    usual_shape,
)
from crawler.records.links import address_of, is_a_search, main_links, searches_again
from crawler.records.outline import Outline
from crawler.records.words import RECORD, SAYS_EMPTY, marks_of, plain

_ITEMS = ("li", "tr", "dt", "article")
_SHORTLIST = 60
_SAMPLE = 12
_MENU = 8  # links
_FULL_RECORD = 300  # letters; a longer block scores no higher
_LABEL = 40  # letters; a lone link this short may be a menu item
_COUNTED = re.compile(r"\D{1,60}[\s(\[]\d[\d,.]{0,8}[)\]]?$")


@dataclass(frozen=True)
class ListCandidate:
    group: Group
    score: float
    mentions: float  # the share of its blocks that have a word of the query
    linked: float  # the share that have a link of their own
    doubtful: bool  # it looks like navigation, or the baseline page has a similar list
    on_query: bool  # several blocks that have the query's words, and are not facets


def best_list(outline: Outline, expected: Iterable[Element] = ()) -> ListCandidate | None:
    """`expected` are the elements at which this form's records have begun before."""
    heads = set(expected)
    groups = [
        group
        for parent, size in outline.sizes.items()
        if size.new and len(parent)
        for group in groups_under(outline, parent)
    ]
    shortlist = heapq.nlargest(_SHORTLIST, groups, key=_rough_score)
    shortlist += [group for group in groups if group[0].head in heads][:_SHORTLIST]
    judged = [
        _score_list(trimmed, known=all(block.head in heads for block in trimmed))
        for group in shortlist
        if (trimmed := _without_strays(group))
    ]
    possible = (each for each in judged if each.score and (each.on_query or not each.doubtful))
    if (best := max(possible, key=lambda candidate: candidate.score, default=None)) is None:
        return None
    if len(best.group) == 1:
        within = (each for each in judged if _is_wrapped_by(each, best.group[0]))
        best = min(within, key=lambda each: sum(b.size.letters for b in each.group), default=best)
    whole = _with_similar_lists(_unnested(best.group), groups)
    return best if whole == best.group else _score_list(whole, known=False)


def _is_wrapped_by(inner: ListCandidate, wrapper: Block) -> bool:
    """Whether `wrapper` is only a container for `inner`, a table or a list of one record."""
    head = inner.group[0].head
    if inner.doubtful or head.tag not in _ITEMS:
        return False
    if wrapper.head.tag in ("li", "article") or not set(wrapper.nodes) & set(head.iterancestors()):
        return False
    share = sum(block.size.new for block in inner.group) / wrapper.size.new
    return (head.tag == "tr" and _has_headings(head)) or (share > 0.8 and inner.linked == 1)


def _rough_score(group: Group) -> float:
    outline, head = group[0].outline, group[0].head
    mass = sum(math.sqrt(min(block.size.new, _FULL_RECORD)) for block in group)
    place = 0.1 if fmean(block.head in outline.aside for block in group) > 0.5 else 1.0
    return mass * place * (1.5 if head in outline.among_results else 1.0)


def _score_list(group: Group, *, known: bool) -> ListCandidate:
    outline, head = group[0].outline, group[0].head
    half = _SAMPLE // 2  # neighbours, since a stride could fall on every other row
    sample = group[:half] + group[max(half, len(group) - half) :]
    links = main_links(sample)
    own = {link.url for link in links if link and not searches_again(outline, link.url)}
    linked = len(own) / len(sample)
    mentions = fmean(outline.mentions_query(block.text) for block in sample)
    new = sum(block.size.new for block in group) / max(1, sum(b.size.letters for b in group))
    shape = usual_shape(sample)
    regular = fmean(likeness(block.shape, shape) for block in sample)
    is_table = head.tag == "tr" and len(head) > 1 and _has_headings(head)
    is_item = head.tag in _ITEMS or bool(marks_of(head) & RECORD)
    refines = fmean(map(_is_refinement, sample)) > 0.6 and not is_table
    aside = fmean(block.head in outline.aside for block in group) > 0.5
    in_baseline = outline.baseline_page is not None and _baseline_has_like(
        outline.baseline_page, group
    )
    asks = fmean(map(_has_controls, sample)) > 0.5 and not linked
    bare = all(
        block.size.letters <= min(_LABEL, len(link.text if link else "") + 2)
        for block, link in zip(sample, links, strict=True)
    )
    factors = (
        (True, max(0.25, linked**2, is_table) * (1 + 3 * mentions) * regular**2 * new**0.5),
        (is_item, 1.5),
        (is_table, 1.5),
        (known, 3),
        (any(link and link.is_title for link in links), 1.3),
        (len(group) == 1, 0.7),
        (head.tag in INLINE and not group[0].is_run and not _has_blocks(head), 0.5),
        (bare, 0.5),
        (refines, 0.1),
    )
    # One line with no link is the page's own remark, such as how many results it has.
    remark = not (linked or is_table) and (len(group) == 1 or not is_item)
    frames = len(group) < 4 and any(map(_is_page_region, group))
    doubtful = refines or aside or in_baseline or asks or remark or frames or new < 0.2
    score = _rough_score(group) * math.prod(factor for applies, factor in factors if applies)
    if doubtful:  # however long, such a list should lose to one real record
        score *= (0.3 if mentions >= 0.5 and len(group) > 2 else 0.05) / math.sqrt(len(group))
    on_query = mentions > 0.5 + 0.3 * remark and len(group) > 1 and not (refines or frames or asks)
    return ListCandidate(group, score, mentions, linked, doubtful, on_query)


def _is_refinement(block: Block) -> bool:
    """Whether it is a facet's value, or another link to the same search."""
    if block.size.letters > 2 * _LABEL:
        return False
    urls = [address_of(block.outline, link) for link in block.links]
    if urls and all(url and is_a_search(block.outline, url) for url in urls):
        return True
    counted = _COUNTED.match(block.text) and not re.search(r"\b(1[5-9]|20)\d\d\W?$", block.text)
    return bool(counted) and block.text[-1] in ")]"


def _is_page_region(block: Block) -> bool:
    """Whether it holds the page's heading, or a menu that the baseline page has too."""
    size = block.size
    if any(each.tag == "h1" and not block.outline.sizes[each].links for each in block.elements()):
        return block.head.tag not in _ITEMS
    if size.links <= _MENU:
        return size.echoes > 0
    titled = block.head.tag in _ITEMS or any(each.tag in HEADINGS for each in block.elements())
    is_menu = size.letters < size.links * _LABEL / 1.5 and not titled
    return size.echoes > 0 or is_menu or size.new < size.letters * 2 / 3


def _has_controls(block: Block) -> bool:
    controls = (each for node in block.nodes for each in node.iter("input", "select", "label"))
    return any(each.get("type") != "hidden" for each in controls)


def _has_blocks(element: Element) -> bool:
    return any(each.tag not in INLINE for each in element.iterdescendants())


def _has_headings(row: Element) -> bool:
    table = next(row.iterancestors("table"), row)
    return bool(table.xpath("(tr|*/tr)[position() < 4][count(th) > 1] | thead/tr"))


def _lineage(element: Element) -> tuple[str, ...]:
    return (str(element.tag), *(str(each.tag) for each in element.iterancestors()))


def _baseline_has_like(baseline_page: Outline, group: Group) -> bool:
    """A list that is there for any query, such as picks that change at each load."""
    outline, head = group[0].outline, group[0].head
    if (parent := head.getparent()) is None or not group[0].size.links:
        return False
    like = [
        each
        for each in baseline_page.page.root.iter(str(head.tag))
        if each in baseline_page.sizes
        and kind_of(each) == kind_of(head)
        and (above := each.getparent()) is not None
        and (kind_of(above), above.get("id")) == (kind_of(parent), parent.get("id"))
        and _lineage(each) == _lineage(head)
        and likeness(Block(baseline_page, (each,)).shape, Block(outline, (head,)).shape) > 0.7
    ]
    changed = sum(
        baseline_page.text(each) not in outline.text_of_page for each in like[:_SHORTLIST]
    )
    return changed >= max(2, min(len(group), _SHORTLIST) / 2) or changed == len(group)


def _without_strays(group: Group) -> Group:
    """Leave out a heading row, a pager or an advertisement that stands among the records."""
    outline = group[0].outline
    inside = [block for block in group if block.head not in outline.aside]
    kept = inside if 2 * len(inside) > len(group) else list(group)
    if 2 * sum(block.size.new > 0 for block in kept) >= len(kept):
        kept = [block for block in kept if block.size.new or 0 < kept.index(block) < len(kept) - 1]
    kept = [b for b in kept if b.size.links or b.size.letters > 200 or not _says_empty(b)]
    if len(kept) < 2:
        return tuple(kept)
    shape = usual_shape(tuple(kept[: 4 * _SAMPLE]))
    middle = kept[len(kept) // 2]
    ends = {kept[0], kept[-1]}
    return tuple(
        block
        for block in kept
        if block not in ends or len(kept) == 2 or not _is_odd(block, middle, shape)
        if block.head.tag != "tr" or len(block.head) > 1 or len(middle.head) < 3 or block.is_run
    )


def _says_empty(block: Block) -> bool:
    return len(block.head) < 2 and bool(SAYS_EMPTY.search(plain(block.text)))


def _is_odd(block: Block, usual: Block, shape: frozenset[str]) -> bool:
    if _is_refinement(block) and not _is_refinement(usual):
        return True
    if block.head.tag == "tr" and len(block.head) == len(usual.head):
        return False  # a table's heading row is found later, by tables.py
    if usual.size.links and not block.size.links and kind_of(block.head) != kind_of(usual.head):
        return True
    return likeness(block.shape, shape) < (
        0.3 if kind_of(block.head) == kind_of(usual.head) else 0.6
    )


def _unnested(group: Group) -> Group:
    """The cards of a grid's rows, or the records under each of several headings."""
    inner = [_records_within(block) for block in group[:_SAMPLE]]
    if max(map(len, inner)) < 2 or not inner[0]:
        return group
    pattern = next(each for each in inner if len(each) > 1)
    found = tuple(each for block in group for each in _like(block, pattern))
    letters = sum(block.size.new for block in group)
    urls = {link.url for link in main_links(found) if link} if found else ()
    if sum(block.size.new for block in found) < 0.7 * letters or len(urls) < 0.8 * len(found):
        return group
    return group if _score_list(found, known=False).doubtful else _unnested(found)


def _records_within(block: Block) -> Group:
    """The largest list of linked blocks that makes up most of `block`."""
    outline = block.outline
    most = 0.7 * block.size.letters
    lists = (
        group
        for parent in block.elements()
        if outline.sizes[parent].letters >= most
        for group in groups_under(outline, parent)
        if all(each.size.links for each in group)
        and sum(each.size.letters for each in group) >= most
        and _are_alike(group)
        and (group[0].head.tag not in INLINE or _has_blocks(group[0].head))
    )
    return max(lists, key=len, default=())


def _are_alike(group: Group) -> bool:
    first = group[0]
    is_item = first.head.tag in (*_ITEMS, "td", *HEADINGS)
    return all(
        likeness(block.shape, first.shape) >= 0.6
        and (is_item or kind_of(block.head) == kind_of(first.head))
        for block in group[:_SAMPLE]
    )


def _like(block: Block, pattern: Group) -> Iterator[Block]:
    model = pattern[0]
    lineage = _lineage(model.head)
    heads = [
        each
        for each in block.elements()
        if each.tag == model.head.tag and block.outline.sizes[each].links
        if _lineage(each) == lineage
    ]
    if model.is_run and heads:
        yield from runs_from(block.outline, heads)
    else:
        yield from (Block(block.outline, (head,)) for head in heads)


def _with_similar_lists(group: Group, groups: list[Group]) -> Group:
    """Add the like records of other lists, as when matches in titles and in text stand apart."""
    model, outline = group[0], group[0].outline
    lineage, shape = _lineage(model.head), usual_shape(group[: 4 * _SAMPLE])
    parent = model.head.getparent()
    taken = {block.head.getparent() for block in group}
    blocks = list(group)
    for other in sorted(groups, key=len, reverse=True):
        head = other[0].head
        above = head.getparent()
        if (
            head.tag == model.head.tag
            and above not in taken
            and above is not None
            and parent is not None
            and kind_of(above) == kind_of(parent)
            and other[0].is_run == model.is_run
            and (head.tag == "tr" or kind_of(head) == kind_of(model.head))
            and (head.tag != "tr" or len(head) == len(model.head))
            and _lineage(head) == lineage
            and likeness(usual_shape(other[:_SAMPLE]), shape) >= 0.6
            and (trimmed := _without_strays(other))
            and _belongs(_score_list(trimmed, known=False), group)
        ):
            taken.add(above)
            blocks += trimmed
    if len(blocks) == len(group):
        return group
    order = {element: at for at, element in enumerate(outline.sizes)}
    return tuple(sorted(blocks, key=lambda block: order[block.head]))


def _belongs(other_list: ListCandidate, group: Group) -> bool:
    if other_list.doubtful or not other_list.score:
        return False
    outline, head = group[0].outline, group[0].head
    parent = head.getparent()
    named = head.get("class") or (parent is not None and parent.get("class")) or head.tag == "tr"
    return bool(named) or other_list.mentions >= 0.5 or not outline.typed
