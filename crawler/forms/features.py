"""The searchability model's features, for a form or one part of it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from crawler.forms.layout import lineage
from crawler.forms.model import BUTTON_TYPES, TEXT_TYPES, TICK_TYPES, Field
from crawler.forms.vocabulary import cues_in, words_of
from crawler.language.english import is_foreign, literally
from crawler.pages.text import Element

ONLY_ARRANGES = "only sorts, pages or jumps"

_MOST_FIELDS = 40
_WORDS_WORTH = 2.5  # chosen by cross-validation
# For a form that only sorts results, these texts describe the search, not the form.
_SURROUNDINGS = frozenset({"action", "hidden", "tag", "holder", "heading", "text"})
_ADDRESS = re.compile(r"https?:|/|\.\./|[^?]*\.(s?html?|php|aspx?|jsp|cfm)\b|\?\w+=")
_HOST = re.compile(r"^\s*(https?:)?//[^/]*")
_NOT_CRITERIA = frozenset({"display", "jump", "vote"})
_PERSONAL = frozenset({"account", "mail", "message", "person"})


@dataclass(frozen=True)
class FormEvidence:
    fields: Sequence[Field]
    controls: Sequence[Element]  # no hidden ones
    form: Element | None  # none for a box, or for a part of a page-wide form
    heading: str
    text: str  # the words among the controls


def features(evidence: FormEvidence) -> dict[str, float]:
    evidence = _in_english(evidence)
    found = dict.fromkeys(_shape(evidence), 1.0)
    for place, texts in _texts(evidence).items():
        if ONLY_ARRANGES in found and place in _SURROUNDINGS:
            continue
        texts = [text for text in texts[:_MOST_FIELDS] if text]
        cues = set().union(*map(cues_in, texts))
        found.update({f"{place} says {cue}": 1.0 for cue in cues})
        if place not in ("options", "text", "hidden"):
            found.update({f"form says {cue}": 1.0 for cue in cues})
        # A long form has many words, and must not outweigh everything else by their number.
        words = {word for text in texts for word in words_of(text)}
        found.update({f"{place}:{word}": _WORDS_WORTH * len(words) ** -0.5 for word in words})
    return found


def _in_english(evidence: FormEvidence) -> FormEvidence:
    """The model has seen few languages. A text that has a listed word stays as it is."""
    fields = evidence.fields[: 2 * _MOST_FIELDS]
    seen = (text for field in fields for text in (field.label, field.placeholder) if text)
    if not is_foreign([evidence.heading, *seen]):
        return evidence

    def english(text: str) -> str:
        return text if cues_in(text) else literally(text[:200])

    translated = [
        replace(field, label=english(field.label), placeholder=english(field.placeholder))
        for field in fields
    ]
    rest = evidence.fields[len(fields) :]
    return replace(evidence, fields=[*translated, *rest], heading=english(evidence.heading))


def _texts(evidence: FormEvidence) -> dict[str, list[str]]:
    asked = [field for field in evidence.fields if field.asks]
    buttons = [field for field in evidence.fields if field.type in BUTTON_TYPES]
    controls = evidence.controls[:_MOST_FIELDS]
    form = [] if evidence.form is None else [evidence.form]
    return {
        "name": [text for field in asked for text in (field.name or "", field.id)],
        "label": [text for field in asked for text in (field.label, field.placeholder)],
        "value": [field.value for field in asked if field.type in TEXT_TYPES],
        "options": [option.text for field in asked for option in field.options[:3]],
        "button": [button.label for button in buttons],
        "button name": [f"{button.name or ''} {button.id}" for button in buttons]
        + [control.get("src", "").rpartition("/")[2] for control in controls],
        "class": [control.get("class", "") for control in controls],
        "hidden": [
            f"{field.name or ''} {field.value if len(field.value) < 25 else ''}"
            for field in evidence.fields
            if field.type == "hidden"
        ],
        "action": [_HOST.sub("", each.get("action", ""))[-200:] for each in form],
        "tag": [
            each.get(name, "")
            for each in form
            for name in ("id", "name", "class", "role", "aria-label", "onsubmit")
        ],
        "holder": [
            f"{holder.get('id', '')} {holder.get('class', '')}"
            for start in (*form, *controls[:1])
            for holder in lineage(start, 2)[1:]
        ],
        "heading": [evidence.heading],
        "text": [evidence.text],
    }


def _shape(evidence: FormEvidence) -> Iterator[str]:
    asked = [field for field in evidence.fields if field.asks][:_MOST_FIELDS]
    counts = Counter(field.type for field in evidence.fields if field.type != "hidden")
    boxes = counts["text"] + counts["search"]
    if evidence.form is not None:
        method = "POST" if evidence.form.get("method", "").upper() == "POST" else "GET"
        yield from (method, f"{method} with {min(boxes, 2)} boxes")
    yield f"{min(boxes, 3)} boxes and {min(counts['select'], 3)} selects"
    for kind, count in counts.items():
        yield from (f"{least}+ {kind}" for least in (1, 2, 4) if count >= least)
    if counts.keys().isdisjoint(BUTTON_TYPES):
        yield f"no button, {min(boxes, 1)} boxes"
    if all(field.type in TICK_TYPES for field in asked):
        yield "only ticks"
    if not any(field.name for field in asked):
        yield f"no names, {min(boxes, 1)} boxes"
    if sum(field.required for field in asked) > 1:
        yield "several required"
    if any(control.get("onchange") for control in evidence.controls) and len(asked) == 1:
        yield "one field that acts when changed"
    yield from _purposes(asked)


def _purposes(asked: list[Field]) -> Iterator[str]:
    """A form that only sorts, pages or jumps has no field left that narrows a search."""
    cues = [cues_in(f"{field.name or field.id} {field.label}") for field in asked]
    narrowing = [
        field
        for field, field_cues in zip(asked, cues, strict=True)
        if not _lists_addresses(field)
        and (field_cues.isdisjoint(_NOT_CRITERIA | _PERSONAL) or _is_search_box(field, field_cues))
    ]
    yield f"{min(len(narrowing), 3)} fields narrow"
    if not narrowing and all(field_cues.isdisjoint(_PERSONAL) for field_cues in cues):
        yield ONLY_ARRANGES
    if any(map(_lists_addresses, asked)):
        yield "options are addresses"
    if any(map(_is_search_box, asked, cues)):
        yield "search box"
    yield f"{min(sum(not said.isdisjoint(_PERSONAL) for said in cues), 3)} personal fields"
    yield f"{min(sum('criterion' in said for said in cues), 3)} criteria"
    open_choices = sum("anything" in cues_in(o.text) for field in asked for o in field.options[:1])
    yield f"{min(open_choices, 2)} choices left open"


def _is_search_box(field: Field, cues: frozenset[str]) -> bool:
    return field.type == "search" or (field.type == "text" and bool(cues & {"search", "query"}))


def _lists_addresses(field: Field) -> bool:
    values = [option.value[:200] for option in field.options[:8]]
    return 2 * sum(bool(_ADDRESS.match(value)) for value in values) > len(values)
