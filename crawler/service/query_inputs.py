"""The inputs of our own search form, for one source or a whole topic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crawler.attributes.model import Attribute, Reading
from crawler.operations.query_topic import TopicField
from crawler.querying.criteria import fields_of

MOST_INPUTS = 12  # of a topic's attributes
_MOST_OPTIONS = 500


@dataclass(frozen=True)
class Input:
    """It is sent as `is.NAME` or, if it is a range, as `min.NAME` and `max.NAME`."""

    name: str
    type: str = "text"  # of the HTML input, or `select`
    ends: tuple[str, ...] = ()
    options: Sequence[str] = ()  # for text, only suggestions
    sources: int = 0


def form_inputs(reading: Reading) -> list[Input]:
    return [_input(reading, each) for each in reading.attributes if fields_of(reading.form, each)]


def _input(reading: Reading, attribute: Attribute) -> Input:
    fields = [field for field, _ in fields_of(reading.form, attribute)]
    if attribute.type == "range":
        ends = tuple(end for end in ("min", "max") if any(end in p for p in attribute.parts))
        return Input(attribute.name, "date" if fields[0].type == "date" else "text", ends)
    if attribute.type == "date":
        return Input(attribute.name, "date")
    if not all(field.options for field in fields):
        return Input(attribute.name)
    options = [option for field in fields for option in field.options if option.value]
    if len(options) == 1 and fields[0].type == "checkbox":
        return Input(attribute.name, "select", options=("yes", "no"))
    texts = list(dict.fromkeys(option.text or option.value for option in options))
    kind = "select" if len(texts) <= _MOST_OPTIONS else "text"
    return Input(attribute.name, kind, options=texts[:_MOST_OPTIONS])


def topic_inputs(fields: Sequence[TopicField]) -> list[Input]:
    return [
        Input(
            field.name,
            "date" if field.type == "date" else "text",
            ("min", "max") if field.type == "range" else (),
            field.options if field.type == "choice" else (),
            field.sources,
        )
        for field in fields[:MOST_INPUTS]
    ]


def criteria_from(typed: Mapping[str, str]) -> dict[str, str]:
    """An empty input leaves the source's own default."""
    criteria = {}
    for key, text in typed.items():
        kind, _, name = key.partition(".")
        if kind == "is" and text.strip():
            criteria[name] = text.strip()
        elif kind in ("min", "max") and text.strip():
            criteria[name] = "..".join(typed.get(f"{e}.{name}", "").strip() for e in ("min", "max"))
    return criteria
