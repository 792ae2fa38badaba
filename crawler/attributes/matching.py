"""How strongly each view of a field points to each known attribute."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from crawler.attributes.clues import Clue, Evidence, Source
from crawler.attributes.field_words import QUALIFIERS, SLIGHT
from crawler.attributes.lexicon import Lexicon
from crawler.attributes.model import KEYWORDS
from crawler.attributes.words import stem

TRUST: dict[Source, float] = {"label": 1.0, "name": 0.9, "prompt": 0.8, "id": 0.7, "group": 0.45}
HINT = 0.45  # of a word's weight
OWN = 1.1  # the topic's attributes, over those that every topic has
FIRM = 0.5  # a score that takes more than one hint
LEAST = 0.2

_JOURNEY = ("place", "date", "time")
_ADDRESS = frozenset({"location", "postcode", "region", "country"})


@dataclass(frozen=True)
class Match:
    attribute: str
    score: float
    user_word: str = ""
    programmer_word: str = ""
    by_options: bool = False


def matches(evidence: Evidence, lexicon: Lexicon) -> list[Match]:
    """The attributes that the field may be, the likeliest first."""
    user = _view_scores(evidence.user_view, evidence, lexicon)
    programmer = _view_scores(evidence.programmer_view, evidence, lexicon)
    options = _option_scores(evidence, lexicon)
    found = []
    for name in {**user, **programmer, **options}:
        seen, user_word = user.get(name, (0.0, ""))
        coded, programmer_word = programmer.get(name, (0.0, ""))
        score = (seen + coded + options.get(name, 0)) * fitness(name, evidence, lexicon)
        score *= OWN if name in lexicon.own else 1
        if score >= LEAST:
            found.append(Match(name, score, user_word, programmer_word, name in options))
    return sorted(found, key=lambda match: -match.score)


def fitness(name: str, evidence: Evidence, lexicon: Lexicon) -> float:
    """How well the control suits the attribute: a list of months is no airport."""
    wanted, held, field = lexicon.holds[name], evidence.shape.holds, evidence.field
    if name in (KEYWORDS, "excluded_words"):
        return float(evidence.is_text_box and held != "date")
    if name == "search_field" and not field.options:
        return 0.0
    ticked = field.type == "checkbox" and len(field.options) <= 1
    if wanted in _JOURNEY:
        if ticked or (field.type == "radio" and wanted != "place"):
            return 0.15
        if held == "anything":
            return 0.6 if wanted == "time" else 1.0
        return 1.2 if held == wanted else 0.15
    if wanted == "number" and held != "anything":
        return 1.15 if held == "number" else 0.7
    return 1.0


def _view_scores(
    clues: Sequence[Clue], evidence: Evidence, lexicon: Lexicon
) -> dict[str, tuple[float, str]]:
    """A view's texts repeat each other, so only the best counts for each attribute."""
    best: dict[str, tuple[float, str]] = {}
    for clue in clues:
        for name, (weight, word) in _clue_scores(clue, evidence, lexicon).items():
            if (score := weight * TRUST[clue.source]) > best.get(name, (0.0, ""))[0]:
                best[name] = (score, word)
    return best


def _clue_scores(clue: Clue, evidence: Evidence, lexicon: Lexicon) -> dict[str, tuple[float, str]]:
    found = list(lexicon.phrases.find(clue.stems))
    if not found:
        return {}
    written = dict(zip(clue.stems, clue.words, strict=True))
    content = set(map(stem, clue.content)) - QUALIFIERS - SLIGHT
    unexplained = content.difference(*(phrase for phrase, _ in found))
    visible = clue.source not in ("name", "id")
    scores: dict[str, tuple[float, str]] = {}
    for phrase, meanings in found:
        slight = len(phrase) == 1 and phrase[0] in SLIGHT
        if slight and len(phrase[0]) == 1 and len(clue.words) > 1 and (content or visible):
            continue
        for meaning in meanings:
            weight = (1.0 if meaning.firm else HINT) * (1.15 if len(phrase) > 1 else 1)
            if slight and content:
                weight *= 0.4
            elif len(phrase) == 1 and phrase[0] in QUALIFIERS and not slight and len(found) > 1:
                weight *= 0.6  # in `departure city`, the other word says more
            if visible and unexplained and not meaning.firm:
                weight *= 0.4  # `grape type` is not just any type
            weight /= 1 + (0.12 if visible else 0.05) * len(unexplained)
            before, word = scores.get(meaning.attribute, (0.0, ""))
            if weight > before:
                word = " ".join(written[each] for each in phrase)
            scores[meaning.attribute] = (max(weight, before) + 0.15 * min(weight, before), word)
    return _one_box_for_several(scores, clue) if evidence.is_text_box else scores


def _one_box_for_several(
    scores: dict[str, tuple[float, str]], clue: Clue
) -> dict[str, tuple[float, str]]:
    """`City or postcode` asks for a location, and `Title, author or ISBN` for keywords."""
    named = {word: name for name, (score, word) in scores.items() if score >= 0.55}
    names = set(named.values())
    if len(names) < 2 or clue.source == "group":
        return scores
    if "excluded_words" in names:
        return scores | {"excluded_words": (1.8, scores["excluded_words"][1])}
    if clue.source in ("name", "id") or not clue.lists:
        return scores
    if not names.isdisjoint({"origin", "destination"}):
        return scores
    mostly_address = len(names & _ADDRESS) >= len(names) / 2 and KEYWORDS not in names
    return scores | {"location" if mostly_address else KEYWORDS: (1.8, ", ".join(named))}


def _option_scores(evidence: Evidence, lexicon: Lexicon) -> dict[str, float]:
    choices = set(evidence.choice_stems)
    hits = Counter(name for choice in choices for name in lexicon.values.meanings.get(choice, ()))
    return {
        name: min(1.3, 0.3 * count + 0.5 * count / len(choices))
        for name, count in hits.items()
        if count >= 2 and (count >= 4 or count >= len(choices) / 6)
    }
