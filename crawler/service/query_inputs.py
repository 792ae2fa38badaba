"""Our own search form for a source or a topic, and the criteria that are typed into it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from starlette.datastructures import QueryParams

from crawler.attributes.model import Attribute, Reading
from crawler.forms.model import Field
from crawler.operations.query_topic import TopicField
from crawler.sources.criteria import fields_of, find_attribute, open_fields

_MOST_INPUTS = 60  # of a topic's attributes
_MOST_OPTIONS = 500
_BLANK = " "  # stands for an option with no text and no value, since "" leaves the default


class Control(StrEnum):
    TEXT = "text"
    DATE = "date"
    SELECT = "select"
    TICKS = "ticks"


@dataclass(frozen=True)
class Choice:
    value: str  # as a criterion
    text: str
    selected: bool = False  # on the site's untouched form


@dataclass(frozen=True)
class Input:
    """It is sent as `is.NAME`, or as `min.NAME` and `max.NAME`. Ticks add `ticks.NAME`."""

    name: str
    label: str
    control: Control = Control.TEXT
    ends: tuple[str, ...] = ()
    choices: Sequence[Choice] = ()  # for text, only suggestions
    sources: int = 0


def form_inputs(reading: Reading) -> list[Input]:
    """One for each attribute, and one for each field that those cannot set."""
    inputs, covered = [], set[Field]()
    for attribute in reading.attributes:
        if fields := _set_together(reading, attribute):
            inputs.append(_input(attribute, fields, _label(attribute.name)))
            covered.update(fields)
    return [*inputs, *_other_inputs(reading, covered)]


def _set_together(reading: Reading, attribute: Attribute) -> list[Field]:
    """The fields that one input can stand for: the parts of a value, or a group of ticks."""
    fields = [field for field, _ in fields_of(reading.form, attribute)]
    if any(attribute.parts) or all(field.type == "checkbox" for field in fields):
        return fields
    return fields[:1] if len(fields) == 1 or not any(field.options for field in fields) else []


def _other_inputs(reading: Reading, covered: set[Field]) -> Iterator[Input]:
    names = {field.name for field in covered}
    for field in open_fields(reading.form):
        if field.name and field.name not in names and not field.disabled:
            names.add(field.name)
            if found := find_attribute(reading, field.name):
                yield _input(found[0], [field], field.label or _label(field.name), field.name)


def _input(attribute: Attribute, fields: Sequence[Field], label: str, name: str = "") -> Input:
    name, first = name or attribute.name, fields[0]
    is_date = attribute.type == "date" or first.type == "date"
    ends = tuple(end for end in ("min", "max") if any(end in part for part in attribute.parts))
    if any(attribute.parts) or not all(field.options for field in fields):
        return Input(name, label, Control.DATE if is_date else Control.TEXT, ends)
    choices = _choices(fields)
    if len(choices) == 1 and first.type == "checkbox":
        return Input(name, label, Control.SELECT, choices=[Choice(w, w) for w in ("yes", "no")])
    if len(choices) > _MOST_OPTIONS:
        return Input(name, label, choices=choices[:_MOST_OPTIONS])
    several = (first.multiple or first.type == "checkbox") and attribute.type not in (
        "date",
        "range",
    )
    return Input(name, label, Control.TICKS if several else Control.SELECT, choices=choices)


def _choices(fields: Sequence[Field]) -> list[Choice]:
    """Each goes by its text, unless an earlier one has the same."""
    choices: dict[str, Choice] = {}
    for option in (option for field in fields for option in field.options):
        value = (option.text if option.text not in choices else "") or option.value or _BLANK
        text = option.text or option.value or "(none)"
        choices.setdefault(value, Choice(value, text, option.selected))
    return list(choices.values())


def topic_inputs(fields: Sequence[TopicField]) -> list[Input]:
    return [
        Input(
            field.name,
            _label(field.name),
            Control.DATE if field.type == "date" else Control.TEXT,
            ("min", "max") if field.type == "range" else (),
            [Choice(text, text) for text in field.options if field.type == "choice"],
            field.sources,
        )
        for field in fields[:_MOST_INPUTS]
    ]


def _label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def criteria_from(typed: QueryParams) -> dict[str, list[str]]:
    """An empty input leaves the source's own default. Ticks that are all cleared do not."""
    criteria: dict[str, list[str]] = {}
    for key in typed:
        kind, _, name = key.partition(".")
        values = [text.strip() for text in typed.getlist(key) if text.strip() or text == _BLANK]
        if kind == "is" and values:
            criteria[name] = values
        elif kind in ("min", "max") and any(values):
            ends = (typed.get(f"{end}.{name}", "").strip() for end in ("min", "max"))
            criteria[name] = ["..".join(ends)]
        elif kind == "ticks":
            criteria.setdefault(name, [""])
    return criteria
