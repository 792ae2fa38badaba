"""Rule induction: score each candidate rule on every example, and keep the best."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean
from typing import get_args

from crawler.addons.posts.extract import matching
from crawler.addons.posts.extract.bodies import wanted_contents
from crawler.addons.posts.extract.content import ContentSample, with_cuts
from crawler.addons.posts.extract.model import (
    GOOD_SCORE,
    PROPERTIES,
    FeedEntry,
    Kind,
    Property,
    Rule,
    TrainingExample,
)
from crawler.addons.posts.extract.rules import RuleExtractor
from crawler.addons.posts.extract.vocabulary import vocabulary

_KEPT = 3  # for each property: the others are fallbacks where the best finds nothing
_MOST_CANDIDATES = 600
_CONTENTS_REFINED = 4
_NEARLY_AS_GOOD = 0.1
_BROKEN = 0.3  # a fall in score


@dataclass(frozen=True)
class _Case:
    """One example's candidate rules for one property, and how it scores a rule."""

    extractor: RuleExtractor
    candidates: Callable[[], Iterable[Rule]]
    agreement: Callable[[Rule], float]


def learn_rules(examples: Sequence[TrainingExample]) -> tuple[Rule, ...]:
    """The best rules for each property that the feed gives, the best first."""
    samples = _samples(examples)
    rules: list[Rule] = []
    for wanted in PROPERTIES:
        cases = _cases(wanted, examples, samples)
        proposed = Counter(rule for case in cases for rule in dict.fromkeys(case.candidates()))
        ranked = _ranked((rule for rule, _ in proposed.most_common(_MOST_CANDIDATES)), cases)
        if wanted == "content":
            ranked = _ranked(_refined(ranked, samples), cases)
        rules += _best(ranked)
    return tuple(rules)


def broken_properties(rules: Sequence[Rule], examples: Sequence[TrainingExample]) -> list[Property]:
    """Those whose best rule no longer gives the feed's values, as after a redesign."""
    samples = _samples(examples)
    return [
        wanted
        for wanted in PROPERTIES
        if (usable := good_rules(rules, wanted)) and (cases := _cases(wanted, examples, samples))
        if _scored(usable[0], cases).score < usable[0].score - _BROKEN
    ]


def good_rules(rules: Sequence[Rule], wanted: Property) -> list[Rule]:
    return [rule for rule in rules if rule.property == wanted and rule.score >= GOOD_SCORE]


def _samples(examples: Sequence[TrainingExample]) -> list[ContentSample]:
    taught = zip(examples, wanted_contents(examples), strict=True)
    return [ContentSample(RuleExtractor(example.page), text) for example, text in taught if text]


def _cases(
    wanted: Property, examples: Sequence[TrainingExample], samples: list[ContentSample]
) -> list[_Case]:
    if wanted == "content":
        return [_Case(sample.extractor, sample.candidates, sample.agreement) for sample in samples]
    return [
        _case(wanted, e.entry, RuleExtractor(e.page)) for e in examples if e.entry.value(wanted)
    ]


def _case(wanted: Property, entry: FeedEntry, extractor: RuleExtractor) -> _Case:
    return _Case(
        extractor,
        partial(matching.candidates, wanted, entry, extractor),
        lambda rule: matching.agreement(wanted, extractor.value(rule), entry),
    )


def _scored(rule: Rule, cases: Sequence[_Case]) -> Rule:
    return replace(
        rule,
        score=round(fmean(case.agreement(rule) for case in cases), 3),
        examples=len(cases),
        unique=all(len(case.extractor.elements(rule)) <= 1 for case in cases),
    )


def _ranked(rules: Iterable[Rule], cases: Sequence[_Case]) -> list[Rule]:
    return sorted((_scored(rule, cases) for rule in rules), key=_sort_key)


def _sort_key(rule: Rule) -> tuple[object, ...]:
    """With few examples, many rules tie. The likeliest to hold on other pages sorts first."""
    said, words = rule.selector.lower(), vocabulary()
    telling = any(word in said for word in words.telling[rule.property])
    telling |= rule.before.lower().rstrip(":： ").rpartition(" ")[2] in words.before_authors
    return (
        -round(rule.score, 2),
        any(word in said for word in words.misleading[rule.property]),
        # Prefer the byline: the owner's name is all over a blog, even on a guest's post.
        (not telling, "meta[name" in said) if rule.property == "author" else (),
        bool(rule.before) + bool(rule.after),
        not telling,
        not rule.unique,
        len(rule.without),
        ":nth" in said,
        get_args(Kind).index(rule.kind),
        -len(rule.after) if rule.property == "title" else len(rule.before + rule.after),
        len(said),
    )


def _refined(ranked: Sequence[Rule], samples: Sequence[ContentSample]) -> Iterable[Rule]:
    """Rules that select the same elements need the same cuts."""
    cuts: dict[object, tuple[str, ...]] = {}
    for rule in ranked:
        selected = tuple(tuple(sample.extractor.elements(rule)[:1]) for sample in samples)
        if selected not in cuts and len(cuts) < _CONTENTS_REFINED:
            cuts[selected] = with_cuts(rule, samples).without
        if selected in cuts:
            yield replace(rule, without=cuts[selected])


def _best(ranked: Sequence[Rule]) -> list[Rule]:
    """One of each kind, since rules of one kind tend to fail together."""
    kept: dict[Kind, Rule] = {}
    for rule in ranked:
        if rule.score > 0 and rule.score >= ranked[0].score - _NEARLY_AS_GOOD:
            kept.setdefault(rule.kind, rule)
    return list(kept.values())[:_KEPT]
