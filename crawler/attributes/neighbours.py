"""Naming fields by their position in the form, where their own words are not enough."""

from collections import defaultdict
from collections.abc import Sequence

from crawler.attributes.clues import FieldEvidence, is_single_checkbox
from crawler.attributes.field_words import ENDS, SIDES
from crawler.attributes.lexicon import Lexicon
from crawler.attributes.meaning import searched_in
from crawler.attributes.model import KEYWORDS, SEARCH_FIELD
from crawler.attributes.reconcile import Naming, in_own_words, label_words
from crawler.attributes.topics import Holds

_OWN = ("name", "id", "label")


def name_by_position(
    fields: Sequence[FieldEvidence],
    namings: Sequence[Naming],
    lexicon: Lexicon,
    *,
    searchable: bool,
) -> list[Naming]:
    named = [
        Naming("date", "it takes a date") if not n.name and e.shape.holds == "date" else n
        for n, e in zip(namings, fields, strict=True)
    ]
    for at in range(1, len(fields)):
        if _continues(fields[at - 1], fields[at], named[at - 1], named[at], lexicon):
            named[at] = Naming(
                named[at - 1].name, "it continues the field before", named[at - 1].firm
            )
    for holds in ("place", "date", "time"):
        _start_then_end(fields, named, lexicon, holds)
    _keep_ends_apart(fields, named, lexicon)
    _switches(fields, named)
    if searchable:
        _field_lists(fields, named, lexicon)
        _free_text(fields, named, lexicon)
    return named


def _continues(
    before: FieldEvidence, this: FieldEvidence, last: Naming, own: Naming, lexicon: Lexicon
) -> bool:
    """Whether it is the next part of a date, or the upper end of a range."""
    one, other = before.shape, this.shape
    # In `Price [ ] to [ ]`, the label `to` matches `destination` but means the upper bound.
    bare_end = other.bound == "max" and not label_words(this) and not other.calendar
    same_row = bool(this.field.group) and this.field.group == before.field.label
    overruled = own.name == "year" or (bare_end and same_row)
    if not last.name or (own.firm and not overruled):
        return False
    if one.calendar and other.calendar and one.calendar != other.calendar:
        return one.calendar != "year" or not label_words(this)
    holds = lexicon.holds.get(last.name, "anything")
    if holds == "place" or lexicon.pair(holds) or label_words(this):
        return False
    alike = before.field.type == this.field.type and one.holds in (other.holds, "date", "number")
    return alike and other.bound == "max" and one.bound != "max" and one.holds != "place"


def _start_then_end(
    fields: Sequence[FieldEvidence], named: list[Naming], lexicon: Lexicon, holds: Holds
) -> None:
    """Splits a topic's two places, dates or times by order: forms ask for the start first."""
    if not (pair := lexicon.pair(holds)):
        return
    members = [
        at
        for at, evidence in enumerate(fields)
        if named[at].name in pair or (evidence.shape.holds == holds and not named[at].firm)
    ]
    ends = [at for at in members if named[at].name == pair[1] and named[at].firm]
    repeated = _first_repeat(fields, members)
    all_ends = all(named[at].name == pair[1] for at in members)
    if repeated is not None and all_ends and len({_side(fields[at]) for at in members}) > 1:
        # `Departure` is the end of a hotel stay, but beside `Return` it is the start of a trip.
        for at in members[: members.index(repeated)]:
            named[at] = Naming(pair[0], f"it is the first {holds}")
        return
    hinted = [at for at in members if named[at].name == pair[1]]
    end = min(ends or [*hinted, len(fields) if repeated is None else repeated])
    for at in members:
        if named[at].firm or (named[at].name in pair and _side(fields[at])):
            continue
        if named[at].name != (name := pair[at >= end]):
            named[at] = Naming(name, f"it is the {'second' if at >= end else 'first'} {holds}")


def _side(evidence: FieldEvidence) -> str:
    """Start or end, by the field's own label or identifier. It outranks position."""
    own = [c for c in (*evidence.user_view, *evidence.programmer_view) if c.source in _OWN]
    return next((sides[0] for c in own if len(sides := SIDES.meant(c.stems)) == 1), "")


def _keep_ends_apart(
    fields: Sequence[FieldEvidence], named: list[Naming], lexicon: Lexicon
) -> None:
    """`From city` and `To city` are not one location, nor `From language` and `To` one language."""
    sides: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for at, evidence in enumerate(fields):
        holds = lexicon.holds.get(named[at].name)
        leads = any(c.stems[:1] in ENDS.meanings and len(c.stems) > 1 for c in evidence.user_view)
        unmeasured = holds == evidence.shape.holds == "anything" and leads
        if (holds == "place" or unmeasured) and (side := _side(evidence)):
            sides[named[at].name][at] = side
    for name, members in sides.items():
        if len(set(members.values())) == 2:
            ends: Sequence[str] = (f"from_{name}", f"to_{name}")
            if name in ("location", "origin", "destination", *lexicon.pair("place")):
                ends = lexicon.pair("place") or ("origin", "destination")
            for at, side in members.items():
                named[at] = Naming(ends[side == "back"], "it is one end of two", firm=True)


def _first_repeat(fields: Sequence[FieldEvidence], members: list[int]) -> int | None:
    """Where a second day, a second month or a second whole value is asked for."""
    seen = set()
    for at in members:
        if (part := (fields[at].field.type, fields[at].shape.calendar)) in seen:
            return at
        seen.add(part)
    return None


def _switches(fields: Sequence[FieldEvidence], named: list[Naming]) -> None:
    """`Include jobs with no salary` is a switch beside the salary, and not a part of it."""
    asked = {n.name for n, e in zip(named, fields, strict=True) if not is_single_checkbox(e.field)}
    for at, evidence in enumerate(fields):
        if is_single_checkbox(evidence.field) and named[at].name in asked:
            own = in_own_words(evidence)
            clashes = own.name and own.name in asked
            named[at] = Naming(f"{own.name}_option", own.how) if clashes else own


def _field_lists(fields: Sequence[FieldEvidence], named: list[Naming], lexicon: Lexicon) -> None:
    """A list of the topic's own attributes, beside a box, says where to search."""
    if not any(evidence.is_text_box for evidence in fields):
        return
    for at, evidence in enumerate(fields):
        if not named[at].firm and named[at].name != "sort" and 1 < len(evidence.choices) <= 12:
            own = lexicon.own.keys() & searched_in(evidence.choices, lexicon)
            if len(own) >= max(2, len(evidence.choices) / 2) and not evidence.field.multiple:
                named[at] = Naming(SEARCH_FIELD, "its choices are attributes", firm=True)


def _free_text(fields: Sequence[FieldEvidence], named: list[Naming], lexicon: Lexicon) -> None:
    """A search form's text box takes keywords, unless it is named as something else."""
    boxes = [at for at, e in enumerate(fields) if e.is_text_box and e.shape.holds == "anything"]
    has_keywords = any(naming.name == KEYWORDS for naming in named)
    has_field_list = any(naming.name == SEARCH_FIELD for naming in named)
    for at in boxes:
        if named[at].firm or named[at].name == KEYWORDS:
            continue
        labelled = bool(label_words(fields[at]))
        main_box = (
            at == boxes[0]
            and not has_keywords
            and (len(fields) == 1 or not labelled or fields[at].field.type == "search")
        )
        if (
            not named[at].name
            or (main_box and named[at].name not in lexicon.holds)
            or (has_field_list and not labelled)
        ):
            named[at] = Naming(KEYWORDS, "it is a free-text box")
