"""A control's initial state, as a browser has it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, takewhile

from crawler.forms.concealment import is_concealed
from crawler.forms.model import BUTTON_TYPES, TICK_TYPES, Field, Option
from crawler.forms.values import sanitized
from crawler.pages.parse import as_written
from crawler.pages.text import Element, squeeze

_INPUT_TYPES = frozenset(
    {"hidden", "text", "search", "tel", "url", "email", "password", "number", "range", "color"}
    | {"date", "month", "week", "time", "datetime-local", "checkbox", "radio", "file"}
    | {"submit", "image", "reset", "button"}
)
_WITH_DIRNAME = frozenset({"hidden", "text", "search", "tel", "url", "email", "password"})
_CONCEALABLE = frozenset({"text", "email", "url", "tel", "textarea", "checkbox"})
_MOST_PIECES = 12  # an unclosed element can put all later options inside this one
_LONGEST_OPTION = 2000
_ASCII_SPACE = re.compile(r"[ \t\n\f\r]+")
_LIST_BOX_SIZE = re.compile(r"\s*\+?0*([2-9]|[1-9]\d)")


def control_type(control: Element) -> str:
    tag = control.tag
    if tag == "input":
        stated = control.get("type", "").lower()
        return stated if stated in _INPUT_TYPES else "text"
    if tag == "button":
        stated = control.get("type", "").lower()
        return stated if stated in ("reset", "button") else "submit"
    return "select" if tag == "select" else "textarea"


def asks(control: Element) -> bool:
    """Whether a person fills it in."""
    return (kind := control_type(control)) != "hidden" and kind not in BUTTON_TYPES


def disabled_by_fieldsets(root: Element) -> set[Element]:
    """All that lies in a disabled fieldset, but for its first legend."""
    disabled: set[Element] = set()
    for fieldset in root.iter("fieldset"):
        if fieldset.get("disabled") is not None and fieldset not in disabled:
            legend = fieldset.find("legend")
            for child in fieldset:
                if child is not legend:
                    disabled.update(child.iter())
    return disabled


def read_control(control: Element, disabled: bool) -> Field:
    """A field without its labels. A radio button or checkbox is a field of one option."""
    kind = control_type(control)
    attributes = dict(control.items())
    options: tuple[Option, ...] = ()
    if kind == "select":
        options = _options(control)
        value = next((option.value for option in options if option.selected), "")
    elif kind in TICK_TYPES:
        options = (Option(as_written(attributes.get("value", "on")), "", "checked" in attributes),)
        value = options[0].value if options[0].selected else ""
    elif kind == "textarea":
        value = as_written(control.text or "").removeprefix("\n")
    elif kind == "submit" and control.tag == "input":
        value = attributes.get("value", "Submit")
    else:
        value = sanitized(kind, as_written(attributes.get("value", "")), attributes)
    has_direction = kind in _WITH_DIRNAME or kind == "textarea"
    return Field(
        name=attributes.get("name") or None,
        type=kind,
        value=value,
        options=options,
        id=attributes.get("id", ""),
        placeholder=squeeze(attributes.get("placeholder", "")),
        required="required" in attributes or attributes.get("aria-required") == "true",
        disabled=disabled or "disabled" in attributes,
        multiple="multiple" in attributes,
        dirname=attributes.get("dirname", "") if has_direction else "",
        concealed=kind in _CONCEALABLE and is_concealed(control),
    )


def _options(select: Element) -> tuple[Option, ...]:
    """The options that can be sent. A disabled one may still be the selected one."""
    inside = islice(select.iter("select", "option"), 1, None)
    elements = list(takewhile(lambda each: each.tag == "option", inside))
    barred = {option for option in elements if _is_disabled(option)}
    chosen = [option for option in elements if option.get("selected") is not None]
    if select.get("multiple") is None:
        chosen = chosen[-1:]
        if not chosen and not _LIST_BOX_SIZE.match(select.get("size", "")):
            chosen = [option for option in elements if option not in barred][:1]
    selected = set(chosen)
    return tuple(_option(each, each in selected) for each in elements if each not in barred)


def _is_disabled(option: Element) -> bool:
    group = option.getparent()
    barred = group is not None and group.tag == "optgroup" and group.get("disabled") is not None
    return barred or option.get("disabled") is not None


def _option(option: Element, selected: bool) -> Option:
    text = "".join(islice(option.itertext(), _MOST_PIECES)) if len(option) else option.text or ""
    text, value = text.lstrip(" \t\n\f\r")[:_LONGEST_OPTION], option.get("value")
    if value is None:
        value = _ASCII_SPACE.sub(" ", text).strip(" ")
    return Option(value, squeeze(option.get("label") or text), selected)


def uncheck_overruled(each: Sequence[Field]) -> list[Field]:
    """Of the radio buttons of one name that are marked as checked, only the last is."""
    last = {f.name: f for f in each if f.type == "radio" and f.name and f.options[0].selected}
    return [
        replace(field, value="", options=(replace(field.options[0], selected=False),))
        if field.type == "radio" and last.get(field.name or "", field) is not field
        else field
        for field in each
    ]


def merge_ticks(each: Sequence[Field]) -> tuple[Field, ...]:
    groups: dict[object, list[Field]] = {}
    for at, field in enumerate(each):
        key = (field.type, field.name) if field.type in TICK_TYPES and field.name else at
        groups.setdefault(key, []).append(field)
    return tuple(
        _merged(group) if group[0].type in TICK_TYPES else group[0] for group in groups.values()
    )


def _merged(ticks: list[Field]) -> Field:
    usable = [tick for tick in ticks if not tick.disabled] or ticks
    options = tuple(replace(tick.options[0], text=tick.label) for tick in usable)
    first = ticks[0]
    return replace(
        first,
        label=first.group if len(ticks) > 1 else first.label or first.group,
        value=next((option.value for option in options if option.selected), ""),
        options=options,
        required=any(tick.required for tick in ticks),
        disabled=usable[0].disabled,
        multiple=first.type == "checkbox" and len(ticks) > 1,
    )
