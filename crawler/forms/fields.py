"""Controls to fields: radio buttons or checkboxes that share a name become one."""

from collections.abc import Sequence
from dataclasses import replace

from crawler.forms.model import TICK_TYPES, Field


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
