"""Fields that say what to leave out. `Exclude tags` is another attribute than `Tags`."""

from collections.abc import Sequence
from dataclasses import replace

from crawler.attributes.clues import Clue, FieldEvidence, is_single_checkbox
from crawler.attributes.field_words import POLARITY, is_negative
from crawler.attributes.lexicon import Lexicon
from crawler.attributes.model import EXCLUDED_WORDS, KEYWORDS
from crawler.attributes.reconcile import Naming, reconcile
from crawler.attributes.words import stems


def name_negations(
    fields: Sequence[FieldEvidence], namings: Sequence[Naming], lexicon: Lexicon
) -> list[Naming]:
    """What the user reads decides. An identifier counts only where the labels are silent."""
    named = list(namings)
    clues = list(map(_negating_clue, fields))
    labelled = set()
    for at in sorted(range(len(fields)), key=lambda at: not ((c := clues[at]) and c.visible)):
        if not (clue := clues[at]) and not is_negative(named[at].name):
            continue
        [subject] = reconcile([_without_negation(fields[at])], lexicon)
        if not clue:
            if subject.firm and subject.name != KEYWORDS and named[at].name == EXCLUDED_WORDS:
                named[at] = subject
            continue
        name = _opposite(subject.name, fields[at], named[at], lexicon)
        says = "the user sees" if clue.visible else "the programmer wrote"
        negated = Naming(name, f'{says} "{" ".join(clue.words)}"', firm=True)
        named[at] = subject if name in labelled and not clue.visible else negated
        if clue.visible:
            labelled.add(name)
    return named


def _negating_clue(evidence: FieldEvidence) -> Clue | None:
    """The first text to say `include` or `exclude`, if it says `exclude`."""
    for clue in (*evidence.user_view, *evidence.programmer_view):
        if clue.source == "prompt" and not evidence.is_text_box:
            continue  # `Not specified`
        if polarity := _polarity(clue, evidence):
            return clue if polarity == "exclude" else None
    return None


def _polarity(clue: Clue, evidence: FieldEvidence) -> str:
    """Only a word at either end counts: `Price excluding tax` leaves no price out."""
    meant = {
        meanings[0]
        for phrase, meanings in POLARITY.find(clue.stems)
        if phrase in (clue.stems[: len(phrase)], clue.stems[-len(phrase) :])
    }
    if "no" in meant and clue.source == "label" and is_single_checkbox(evidence.field):
        meant.add("exclude")
    if len(clue.stems) > 1 and evidence.shape.surely_bound:  # `Not before`
        return ""
    meant.discard("no")
    return meant.pop() if len(meant) == 1 else ""


def _without_negation(evidence: FieldEvidence) -> FieldEvidence:
    def plain(clues: Sequence[Clue]) -> tuple[Clue, ...]:
        return tuple(each for clue in clues if (each := clue.without(POLARITY)).words)

    return replace(
        evidence,
        user_view=plain(evidence.user_view),
        programmer_view=plain(evidence.programmer_view),
    )


def _opposite(subject: str, evidence: FieldEvidence, first: Naming, lexicon: Lexicon) -> str:
    """The name for leaving `subject` out: the topic's own, if it has one."""
    known = [name for name in lexicon.holds if is_negative(name)]
    for name in known:
        if [word for word in stems(name) if word not in POLARITY.words] == stems(subject):
            return name
    for clue in evidence.user_view:
        for name in lexicon.firmly_meant(" ".join(clue.words)):
            if len(clue.words) > 1 and name != subject:
                return name
    if subject not in ("", KEYWORDS):
        return f"exclude_{subject}"
    if first.name in known:
        return first.name
    return EXCLUDED_WORDS if evidence.is_text_box else "exclude"
