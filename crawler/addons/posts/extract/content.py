"""Learning the content rule by fuzzy match: which element to take, and what to cut from it.

The content should be the feed's text or, where that is a summary, the page's own.
A summary cannot be matched whole. It shows where the post begins, and the blog's other pages
show which paragraphs belong to the template.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise, takewhile
from statistics import fmean

from lxml import etree

from crawler.addons.posts.extract.model import Rule, TrainingExample
from crawler.addons.posts.extract.rules import RuleExtractor, cut_out, filter_of, own_selectors
from crawler.addons.posts.extract.text import IN_A_LINE, NOT_PROSE, Bag, bag, likeness, prose, words
from crawler.addons.posts.extract.vocabulary import vocabulary
from crawler.attributes.words import split_identifier
from crawler.pages.text import Element, squeeze, visible_text

_WHOLE = 0.7  # of the page's prose: a feed that has less of it gives a summary
_LONGEST_SUMMARY = 400  # words
_MOST_OF_IT = 0.85
_SHORTEST = 300  # characters: less may be a photograph's page, with only its sidebar to read
_OPENING = 8  # words
_BOILERPLATE_TAGS = frozenset({"nav", "aside", "footer", "header", "form"})
_PARAGRAPH_TAGS = frozenset(
    {"p", "pre", "blockquote", "ul", "ol", "li", "dl", "h2", "h3", "figure"}
)
_LEAST_RECALL = 0.6  # the share of the wanted words that a candidate element must have
_DEEPEST = 40  # each level reads the text again
_BEST_ELEMENTS = 3
_CUT_DEPTH = 3
_MOST_CUTS_TRIED = 20
_FOREIGN = 0.5  # a part is foreign if at most this share of its bigrams is in the post
_TEMPLATE_TAGS = ("h1", "header", "footer", "nav", "aside", "form", "time")


def wanted_contents(examples: Sequence[TrainingExample]) -> list[str]:
    """One for each example; empty for one that is not to be learned from."""
    paragraphs = [list(_paragraphs(example.page.root)) for example in examples]
    seen = Counter(text for page in paragraphs for text in {text for _, text in page})
    template = {text for text, pages in seen.items() if pages > max(1, len(examples) / 2)}
    bodies = [_body(each, page, template) for each, page in zip(examples, paragraphs, strict=True)]
    texts = [example.entry.text for example in examples]
    whole = [
        bool(text) and len(words(text)) >= min(_WHOLE * len(words(body)), _LONGEST_SUMMARY)
        for text, body in zip(texts, bodies, strict=True)
    ]
    if 2 * sum(whole) > len(examples):
        bodies = [""] * len(examples)
    return [text if ok else body for text, body, ok in zip(texts, bodies, whole, strict=True)]


def is_boilerplate(element: Element) -> bool:
    """Whether the markup says that the element is no part of a post's text."""
    names = split_identifier(f"{element.get('id', '')} {element.get('class', '')}")
    return element.tag in _BOILERPLATE_TAGS or any(n in vocabulary().boilerplate for n in names)


def _paragraphs(root: Element) -> Iterator[tuple[Element, str]]:
    """Each block, with the text that stands directly in it and outside links."""
    walk, deep = etree.iterwalk(root, events=("start",)), _deep_elements(root)
    for _, element in walk:
        if element.tag in NOT_PROSE:
            walk.skip_subtree()
        elif element.tag not in IN_A_LINE:
            pieces = [element.text or ""]
            for child in element:
                plain = child.tag in IN_A_LINE and child.tag != "a" and child.find("a") is None
                plain = plain and child not in deep
                pieces += [visible_text(child) if plain else "", child.tail or ""]
            if text := squeeze("".join(pieces)):
                yield element, text
            if element.tag in ("p", "pre"):
                walk.skip_subtree()


def _deep_elements(root: Element) -> set[Element]:
    """Those with too many levels below them to be read again at each."""
    heights: dict[Element | None, int] = {}
    for element in reversed(list(root.iter())):
        parent = element.getparent()
        heights[parent] = max(heights.get(parent, 0), heights.get(element, 0) + 1)
    return {el for el, height in heights.items() if el is not None and height > _DEEPEST}


def _body(
    example: TrainingExample, paragraphs: list[tuple[Element, str]], template: set[str]
) -> str:
    """The text of the smallest element that has the summary and most of the page's own prose."""
    title, summary = words(example.entry.title), bag(example.entry.text)
    own = {el: text for el, text in paragraphs if text not in template and words(text) != title}
    if not own:
        return ""
    root = example.page.root
    elements = list(root.iter())  # each comes before all that it holds
    marked = set(filter(is_boilerplate, elements))
    start = _start(own, " ".join(words(example.entry.text)[:_OPENING]), marked)
    marks = _marks_above(elements, marked)
    # This paragraph's ancestors are never boilerplate, even with a class such as `has-sidebar`.
    sure = start
    if sure is None:
        sure = max(own, key=lambda el: (-marks[el], _body_score(own[el], summary)))
    wrappers = set(_ancestry(sure))
    marks = _marks_above(elements, marked - wrappers)
    weights = Counter[Element | None]({el: len(text) for el, text in own.items() if not marks[el]})
    for element in reversed(elements):
        weights[element.getparent()] += weights[element]
    if start is None and weights[root] < _SHORTEST:
        return ""
    least = _MOST_OF_IT * weights[root]
    holders = (el for el in _ancestry(sure) if el.tag not in _PARAGRAPH_TAGS)
    body = next((el for el in holders if weights[el] >= least), root)
    within, deep = set(body.iter()), _deep_elements(body)
    without = {el for el in within - wrappers if _is_extra(el, title, deep)}
    # Cut repeated paragraphs only at the edges: posts in a series repeat some in the middle.
    inside = [el for el, _ in paragraphs if el in within]
    for edge in (inside, inside[::-1]):
        without.update(takewhile(lambda el: el not in own, edge))
    return prose(body, without - wrappers)


def _start(paragraphs: Iterable[Element], opening: str, marked: set[Element]) -> Element | None:
    """The first that has the summary's opening words, and is not in boilerplate."""
    without_it: set[Element] = set()
    for element in paragraphs if opening else ():
        near = (element, *islice(element.iterancestors(), 2))
        if element not in without_it and marked.isdisjoint(near):
            if opening in " ".join(words(visible_text(element))):
                return element
            without_it.update(element.iter())
    return None


def _marks_above(elements: list[Element], marked: set[Element]) -> Counter[Element | None]:
    """How many of each element and its ancestors are marked."""
    marks: Counter[Element | None] = Counter()
    for element in elements:
        marks[element] = marks[element.getparent()] + (element in marked)
    return marks


def _body_score(text: str, summary: Counter[str]) -> int:
    return len(text) + 20 * len(bag(text).keys() & summary.keys())


def _is_extra(element: Element, title: list[str], deep: set[Element]) -> bool:
    if element.tag in ("h1", "h2"):  # a heading's id is made from its text, and marks nothing
        return element not in deep and words(visible_text(element)) == title
    return (
        element.tag not in IN_A_LINE and element.tag not in ("h3", "h4") and is_boilerplate(element)
    )


def _ancestry(element: Element) -> list[Element]:
    return [element, *element.iterancestors()]


class ContentSample:
    """One page, and the content that a rule should get from it."""

    def __init__(self, extractor: RuleExtractor, text: str) -> None:
        self.extractor = extractor
        self._wanted = bag(text)
        self._pairs = set(pairwise(words(text)))
        self._bags: dict[tuple[Element, frozenset[Element]], Bag] = {}

    def agreement(self, rule: Rule) -> float:
        found = self.extractor.elements(rule)
        if not found:
            return 0.0
        return likeness(self._bag(found[0], frozenset(cut_out(found[0], rule))), self._wanted)

    def candidates(self) -> Iterator[Rule]:
        """Rules for the elements whose words are most like the wanted ones."""
        holders, level = [], [self.extractor.page.root]
        least = _LEAST_RECALL * self._wanted.total()
        for _ in range(_DEEPEST):
            level = [el for el in level if (self._bag(el) & self._wanted).total() >= least > 0]
            holders += level
            level = [child for element in level for child in element]
        holders.reverse()  # of a wrapper and what it wraps, the inner comes first
        holders.sort(key=lambda element: -likeness(self._bag(element), self._wanted))
        for element in holders[:_BEST_ELEMENTS]:
            yield from (Rule("content", kind, selector) for kind, selector in filter_of(element))

    def foreign_parts(self, rule: Rule) -> set[str]:
        """Selectors of the parts of the rule's element that the post does not have."""
        found: set[str] = set()
        level = self.extractor.elements(rule)[:1]
        for depth in range(_CUT_DEPTH):
            parts, level = [child for element in level for child in element], []
            for part in parts:
                selectors = own_selectors(part) + [str(part.tag)] * (part.tag in _TEMPLATE_TAGS)
                if not depth and not selectors and part.tag not in IN_A_LINE:
                    selectors = _by_position(part)
                if selectors and self._is_foreign(part):
                    found.update(selectors)
                elif part.tag not in ("pre", "table"):
                    level.append(part)
        return found

    def _is_foreign(self, part: Element) -> bool:
        said = words(prose(part))
        if len(said) < 2:
            return bool(said) and (said[0] not in self._wanted or is_boilerplate(part))
        return fmean(pair in self._pairs for pair in pairwise(said)) <= _FOREIGN

    def _bag(self, element: Element, without: frozenset[Element] = frozenset()) -> Bag:
        if (element, without) not in self._bags:
            self._bags[element, without] = bag(prose(element, without))
        return self._bags[element, without]


def with_cuts(rule: Rule, samples: Sequence[ContentSample]) -> Rule:
    """The rule, cutting out each kind of part (a share bar, a byline) that spoils its score."""
    offered = Counter(selector for sample in samples for selector in sample.foreign_parts(rule))
    scores = [sample.agreement(rule) for sample in samples]
    for selector in sorted(offered, key=lambda s: (-offered[s], len(s), s))[:_MOST_CUTS_TRIED]:
        if selector.startswith(":scope") and offered[selector] < max(2, len(samples)):
            continue
        trial = replace(rule, without=(*rule.without, selector))
        tried = [sample.agreement(trial) for sample in samples]
        gains = [new - old for new, old in zip(tried, scores, strict=True)]
        if sum(gains) > 0 and min(gains) > -0.01:
            rule, scores = trial, tried
    return rule


def _by_position(part: Element) -> list[str]:
    """A part with no id or class can be selected only as the first or last of its tag."""
    tag = str(part.tag)
    ends = (("first", True), ("last", False))
    return [
        f":scope > {tag}:{end}-of-type"
        for end, preceding in ends
        if tag.isalnum() and tag.isascii()
        if next(part.itersiblings(tag, preceding=preceding), None) is None
    ]
