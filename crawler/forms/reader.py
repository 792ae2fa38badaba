"""A page's forms."""

import re
from collections.abc import Container
from dataclasses import replace

from crawler.forms.controls import control_type, disabled_by_fieldsets, read_control
from crawler.forms.fingerprint import action_template, fingerprint
from crawler.forms.labels import stated_label
from crawler.forms.model import BUTTON_TYPES, SUBMIT_TYPES, TICK_TYPES, Field, Form
from crawler.forms.ownership import Owner, find_owners
from crawler.forms.submission import read_target, submit
from crawler.pages.page import Page


def read_forms(page: Page, skip: Container[str] = ()) -> list[Form]:
    """Every form on the page, but those whose fingerprint is in `skip`."""
    owners, _ = find_owners(page)
    marks = ((index, owner, _fingerprint(owner, page)) for index, owner in enumerate(owners))
    return [_read(page, index, owner, mark) for index, owner, mark in marks if mark not in skip]


def _fingerprint(owner: Owner, page: Page) -> str:
    names = [
        control.get("name", "")
        for control in owner.controls
        if (kind := control_type(control)) != "hidden" and kind not in BUTTON_TYPES
    ]
    method = "POST" if owner.element.get("method", "").upper() == "POST" else "GET"
    action = action_template(owner.element.get("action", ""), page)
    return fingerprint("form", page.url, method, action, names)


def _read(page: Page, index: int, owner: Owner, mark: str) -> Form:
    disabled = disabled_by_fieldsets(page.root)
    labels = {key: label for label in page.root.iter("label") if (key := label.get("for"))}
    each = [
        replace(read_control(control, control in disabled), label=stated_label(control, labels))
        for control in owner.controls
    ]
    at = next((at for at, field in enumerate(each) if field.type in SUBMIT_TYPES), None)
    target = read_target(owner.element, None if at is None else owner.controls[at], page)
    fields = _grouped(each)
    said = " ".join(f"{f.name} {f.type} {f.label} {f.id}" for f in fields) + target.action
    searchable = (
        any(field.asks for field in fields)
        and not any(field.type in ("password", "email", "textarea", "file") for field in fields)
        and bool(re.search(r"search|query|find|such|keyword|\bq\b", said, re.I))
    )
    request = submit(target, fields, None if at is None else each[at])
    return Form(
        "form", index, page.url, mark, tuple(fields), request, target.action, target.charset,
        search_probability=float(searchable), searchable=searchable, needs_browser=target.scripted,
    )  # fmt: skip


def _grouped(each: list[Field]) -> list[Field]:
    fields: dict[object, Field] = {}
    for at, field in enumerate(each):
        key = (field.type, field.name) if field.type in TICK_TYPES and field.name else at
        if field.type in TICK_TYPES:
            field = replace(field, options=(replace(field.options[0], text=field.label),))
        if first := fields.get(key):
            before = first.options
            if field.type == "radio" and field.options[0].selected:
                before = tuple(replace(option, selected=False) for option in before)
            field = replace(first, options=before + field.options)
        fields[key] = field
    return list(fields.values())
