"""Learning the content rule by fuzzy match: which element to take, and what to cut from it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from crawler.addons.posts.extract.bodies import is_boilerplate
from crawler.addons.posts.extract.filters import filter_of, own_selectors
from crawler.addons.posts.extract.model import Rule
from crawler.addons.posts.extract.rules import RuleExtractor, cut_out
from crawler.addons.posts.extract.text import IN_A_LINE, Bag, bag, likeness, prose, words
from crawler.pages.text import Element

_LEAST_RECALL = 0.6  # the share of the wanted words that a candidate element must have
_DEEPEST = 40  # each level reads the text again
_BEST_ELEMENTS = 3
_CUT_DEPTH = 3
_MOST_CUTS_TRIED = 20
_FOREIGN = 0.5  # a part is foreign if at most this share of its bigrams is in the post
_TEMPLATE_TAGS = ("h1", "header", "footer", "nav", "aside", "form", "time")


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
