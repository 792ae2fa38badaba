"""What was understood of a form, as plain data. Catalogs store it: a new member needs a default."""

from dataclasses import dataclass
from typing import Any, Literal

from crawler.forms.call import Call
from crawler.forms.encoding import standard_name
from crawler.forms.model import Form
from crawler.net.urls import site_of

ValueType = Literal["text", "number", "date", "choice", "range"]

KEYWORDS = "keywords"  # the attribute of a free-text box
EXCLUDED_WORDS = "excluded_words"
SEARCH_FIELD = "search_field"  # a list that says where the keywords are looked for
# These control how a search runs, and do not identify a topic.
CONTROLS = frozenset({KEYWORDS, EXCLUDED_WORDS, SEARCH_FIELD, "match", "sort", "page_size"})


@dataclass(frozen=True)
class Attribute:
    """One thing that a form asks for, through one field or several."""

    name: str
    fields: tuple[str, ...]
    type: ValueType = "text"
    parts: tuple[str, ...] = ()  # for each field: day, month, year, min, max or "" for the whole
    options: tuple[str, ...] = ()
    required: bool = False
    programmer_view: tuple[str, ...] = ()  # words from the fields' inner identifiers
    user_view: tuple[str, ...] = ()  # words from their visible text
    reconciled: str = ""  # how the two views gave the name
    searches_in: tuple[str, ...] = ()  # for each option of a "search in" list: its attribute, or ""


@dataclass(frozen=True)
class Reading:
    form: Form
    attributes: tuple[Attribute, ...] = ()
    topic: str | None = None  # the best, if any fits

    @property
    def names(self) -> list[str]:
        """All that it can be asked by: its attributes, and the choices of a "search in" list."""
        offered = (name for each in self.attributes for name in each.searches_in if name)
        return list(dict.fromkeys([*(each.name for each in self.attributes), *offered]))


def reading_row(reading: Reading) -> dict[str, Any]:
    """Users' scripts read these keys: add to them, and never rename one."""
    form = reading.form
    return {
        "kind": form.kind,
        "index": form.index,
        "page_url": form.page_url,
        "heading": form.heading,
        "searchable": form.searchable,
        "search_probability": round(form.search_probability, 3),
        "needs_browser": form.needs_browser,
        "learned_call": form.call and _call_row(form.call),
        "topic": reading.topic,
        "action": form.action,
        "charset": standard_name(form.charset).lower(),
        "request": _members(form.request),
        "fields": [
            _members(field) | {"options": [_members(option) for option in field.options]}
            for field in form.fields
        ],
        "attributes": [_members(attribute) for attribute in reading.attributes],
    }


def _call_row(call: Call) -> dict[str, Any]:
    """Its address and headers may hold keys, and are left out."""
    return {
        "method": call.request.method,
        "host": site_of(call.request.url),
        "fields": [each.key for each in call.parameters],
        "paging": next((each.step.value for each in call.turns), None),
        "has_total": call.total is not None,
    }


def _members(record: object) -> dict[str, Any]:
    return {k: list(v) if isinstance(v, tuple) else v for k, v in vars(record).items()}
