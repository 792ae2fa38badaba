"""The request that a form sends, by the HTML standard."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from crawler.errors import InputError
from crawler.forms import encoding
from crawler.forms.model import BUTTON_TYPES, SUBMIT_TYPES, TICK_TYPES, Field, Form, Option
from crawler.forms.templates import expand
from crawler.net.messages import SCRIPTED_FORM, Request
from crawler.pages.page import Page
from crawler.pages.text import Element

Values = Mapping[str, str | Sequence[str]]

_SCRIPT_HANDLERS = ("ng-submit", "data-ng-submit", "@submit.prevent", "v-on:submit.prevent")
_CANCELS = re.compile(r"(^|[;}])\s*return\s+false[\s;]*$|preventDefault\(\)")


@dataclass(frozen=True)
class Target:
    """Where and how a form is sent."""

    method: str
    action: str
    enctype: str
    charset: str
    scripted: bool = False  # nothing goes over HTTP unless a script sends it


def read_target(form: Element, button: Element | None, page: Page) -> Target:
    def stated(name: str) -> str:
        override = None if button is None else button.get(f"form{name}")
        return form.get(name, "") if override is None else override

    method = stated("method").upper()
    reference = stated("action").strip(" \t\n\f\r")
    action = page.resolve(reference) if reference else None
    accepted = form.get("accept-charset", "").replace(",", " ").split()[:8]
    return Target(
        method="POST" if method == "POST" else "GET",
        action=action or page.url.partition("#")[0],
        enctype=stated("enctype").lower(),
        charset=encoding.choose_charset(accepted, page.encoding),
        scripted=method == "DIALOG" or _is_left_to_script(form, reference),
    )


def _is_left_to_script(form: Element, reference: str) -> bool:
    if reference not in ("", "#"):
        return reference.lower().startswith(("javascript:", "mailto:"))
    cancelled = _CANCELS.search(form.get("onsubmit", "")[-100:])
    return bool(cancelled) or any(n in (*_SCRIPT_HANDLERS, SCRIPTED_FORM) for n in form.attrib)


def submit(target: Target, fields: Sequence[Field], button: Field | None) -> Request:
    """What is sent when `button`, which is one of `fields`, is pressed."""
    entries = [
        entry
        for field in fields
        if not field.disabled and (field is button or field.type not in BUTTON_TYPES)
        for entry in _entries(field, target.charset)
    ]
    return encoding.encode_request(
        target.method, target.action, target.enctype, entries, target.charset
    )


def _entries(field: Field, charset: str) -> Iterator[encoding.FormEntry]:
    name = field.name
    if field.type == "image":
        yield from (encoding.FormEntry(f"{name}.{axis}" if name else axis, "0") for axis in "xy")
    elif name is None:
        return
    elif field.type == "select" or field.type in TICK_TYPES:
        yield from (
            encoding.FormEntry(name, option.value) for option in field.options if option.selected
        )
    elif field.type == "hidden" and name.lower() == "_charset_":
        yield encoding.FormEntry(name, encoding.standard_name(charset))
    else:
        yield encoding.FormEntry(name, field.value, is_file=field.type == "file")
        if field.dirname:
            yield encoding.FormEntry(field.dirname, "ltr")


def search_button(fields: Sequence[Field]) -> Field | None:
    """The button that submits the search part, which need not be the form's first."""
    buttons = (field for field in fields if field.type in SUBMIT_TYPES and field.searches)
    return next((button for button in buttons if not button.disabled), None)


def build_request(form: Form, values: Values) -> Request:
    """The request that searches with `values`, by field name, and all else left as it was.

    A choice takes its options' values; an empty list unticks it.
    """
    if unknown := values.keys() - {field.name for field in form.fields}:
        raise InputError(f"The form has no field named {min(unknown)!r}.")
    if form.needs_browser:
        raise InputError("A script sends this form, so only a browser can submit it.")
    if form.postback:
        values = {"__EVENTTARGET": form.postback, **values}
    fields = _filled(form.fields, values)
    if form.kind != "form":
        return expand(form.action, fields, form.charset)
    enctype = (form.request.content_type or encoding.URLENCODED).partition(";")[0]
    target = Target(form.request.method, form.action, enctype, form.charset)
    return submit(target, fields, None if form.postback else search_button(fields))


def _filled(fields: Sequence[Field], values: Values) -> list[Field]:
    """Fields that share a name take its values in turn, and those that a person sees go first."""
    left = {name: [v] if isinstance(v, str) else list(v) for name, v in values.items()}
    filled = list(fields)
    for at, field in sorted(
        enumerate(fields), key=lambda pair: (pair[1].disabled, not pair[1].asks)
    ):
        if field.name not in left:
            continue
        given = left.pop(field.name)
        count = len(given) if field.multiple else 1
        filled[at] = _with_values(field, given[:count])
        if given[count:]:
            left[field.name] = given[count:]
    for name in sorted(left):
        if name in {field.name for field in fields}:
            raise InputError(f"Too many values were given for the field {name!r}.")
    # ASP.NET's script adds its hidden field where the page has none.
    return filled + [Field(name, "hidden", value=given[0]) for name, given in left.items()]


def _with_values(field: Field, given: list[str]) -> Field:
    options = tuple(Option(value, "", selected=True) for value in given)
    return replace(field, value=given[0] if given else "", options=options, disabled=False)
