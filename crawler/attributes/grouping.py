"""Fields with the same name become one attribute, with its value type and its parts."""

from collections.abc import Iterable, Sequence

from crawler.attributes.clues import Clue, FieldEvidence
from crawler.attributes.lexicon import Lexicon
from crawler.attributes.meaning import searched_in
from crawler.attributes.model import KEYWORDS, SEARCH_FIELD, Attribute, ValueType
from crawler.attributes.reconcile import Naming
from crawler.attributes.topics import Holds
from crawler.attributes.words import composed


def group_fields(
    fields: Sequence[FieldEvidence], namings: Sequence[Naming], lexicon: Lexicon
) -> tuple[Attribute, ...]:
    """No two attributes of a form have one name."""
    groups: dict[str, list[tuple[FieldEvidence, Naming]]] = {}
    for position, (evidence, naming) in enumerate(zip(fields, namings, strict=True), 1):
        if not naming.name:
            naming = Naming(f"field_{position}", "neither view has a word for it")
        groups.setdefault(naming.name, []).append((evidence, naming))
    return tuple(
        _attribute(name, [evidence for evidence, _ in group], group[0][1].how, lexicon)
        for name, group in groups.items()
    )


def _attribute(name: str, members: list[FieldEvidence], how: str, lexicon: Lexicon) -> Attribute:
    holds = lexicon.holds.get(name, "anything")
    one_end = bool(lexicon.pair(holds)) or holds == "place" or name == KEYWORDS
    if holds == "anything":
        holds = members[0].shape.holds
    bounds = [""] * len(members) if one_end else _bounds(members, holds)
    calendar = [member.shape.calendar if holds == "date" else "" for member in members]
    if set(calendar) <= {"year", ""} and lexicon.holds.get(name) != "date":
        holds = "number" if "year" in calendar else holds
        calendar = [""] * len(members)
    if len(members) == 1 and members[0].is_text_box:
        calendar = [""]
    parts = [f"{bound} {unit}".strip() for bound, unit in zip(bounds, calendar, strict=True)]
    submitted = {
        member.field.name: part
        for member, part in zip(members, parts, strict=True)
        if member.field.name
    }
    offered = () if any(calendar) else _unique(text for each in members for text in each.choices)
    return Attribute(
        name=name,
        fields=tuple(submitted),
        type=_value_type(members, holds, bounds),
        parts=tuple(submitted.values()),
        options=offered,
        required=any(member.field.required or _starred(member) for member in members),
        programmer_view=_words(clue for member in members for clue in member.programmer_view),
        user_view=_words(clue for member in members for clue in member.user_view),
        reconciled=composed(how + _translation_note(members[0])),
        searches_in=searched_in(offered, lexicon) if name == SEARCH_FIELD else (),
    )


def _translation_note(evidence: FieldEvidence) -> str:
    written = next((clue.written for clue in evidence.user_view if clue.written), ())
    return f' (translated from "{" ".join(written)}")' if written else ""


def _bounds(members: list[FieldEvidence], holds: Holds) -> list[str]:
    shapes = [member.shape for member in members]
    stated = [shape.bound for shape in shapes]
    measurable = holds in ("number", "date")
    if any(member.field.type in ("checkbox", "radio") for member in members):
        return [""] * len(members)
    if len(members) == 2 and shapes[0].calendar == shapes[1].calendar:
        same_list = members[0].field.type == members[1].field.type
        amounts = measurable and same_list and shapes[0].holds != "anything" and _is_amount(members)
        if stated == ["max", "min"]:
            return stated
        if stated[1] == "max" or stated[0] == "min" or amounts:
            return ["min", "max"]
    if {"min", "max"} <= set(stated):
        return stated
    half, units = len(shapes) // 2, [shape.calendar for shape in shapes]
    if half > 1 and all(units) and units[:half] == units[half:]:
        return ["min"] * half + ["max"] * half
    return [shape.bound if shape.surely_bound or measurable else "" for shape in shapes]


def _is_amount(members: list[FieldEvidence]) -> bool:
    """Two lists of prices are a range. Two lists that count adults, room by room, are not."""
    return not any({"1", "2"} <= set(member.choices) for member in members)


def _value_type(members: list[FieldEvidence], holds: Holds, bounds: list[str]) -> ValueType:
    if members[0].field.type in ("checkbox", "radio"):
        return "choice"
    if holds == "date":
        return "range" if {"min", "max"} <= set(bounds) else "date"
    if any(bounds):
        return "range"
    choices = [text for member in members for text in member.choices]
    if holds == "number" and all(text.isdigit() for text in choices):
        return "number"
    return "choice" if members[0].field.options or members[0].field.type == "select" else "text"


def _starred(evidence: FieldEvidence) -> bool:
    label = evidence.field.label.strip(": ")
    return label.startswith("*") or label.endswith("*")


def _words(clues: Iterable[Clue]) -> tuple[str, ...]:
    return _unique(
        composed(word) for clue in clues for word in (*clue.written, *(clue.content or clue.words))
    )


def _unique(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))
