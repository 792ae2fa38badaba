"""Filling in and sending a form that only a script can send."""

from collections.abc import Mapping, Sequence

from crawler.forms.model import BUTTON_TYPES, TICK_TYPES, Field, Form
from crawler.net.browser import Tab
from crawler.net.messages import Reply
from crawler.querying.buttons import merit
from crawler.querying.criteria import field_key, is_box, open_fields


def submit_in(tab: Tab, form: Form, values: Mapping[str, Sequence[str]], allow_post: bool) -> Reply:
    fields = open_fields(form)
    filled = [field for field in fields if field_key(form, field) in values]
    for field in filled:
        given, selector = values[field_key(form, field)], _selector(form, field)
        if field.type in TICK_TYPES:
            for option in field.options:
                if field.type == "checkbox" or option.value in given:
                    one = f"[value={_quoted(option.value)}]" if len(field.options) > 1 else ""
                    tab.fill(selector + one, option.value in given)
        elif given:
            tab.fill(_shown(selector, field), given[0])
    before = tab.read()
    box = next((field for field in (*filled, *fields) if is_box(field)), None)
    buttons = [f for f in form.fields if f.type in BUTTON_TYPES - {"reset"} and f.searches]
    reply = before
    # Some scripts listen for Enter, and others only for their button.
    for control in filter(None, (box, max(buttons, key=merit, default=None))):
        reply = tab.submit(_shown(_selector(form, control), control), allow_post=allow_post)
        if (reply.url, reply.body) != (before.url, before.body):
            break
    return reply


def _shown(selector: str, field: Field) -> str:
    """A page may have one box for wide screens and another for narrow ones."""
    return f"{selector} >> visible=true" if is_box(field) else selector


def _selector(form: Form, field: Field) -> str:
    within = "" if form.index is None else f"form >> nth={form.index} >> "
    for attribute in ("name", "placeholder", "id"):
        if value := getattr(field, attribute):
            return f"{within}:is(input, select, textarea, button)[{attribute}={_quoted(value)}]"
    if field.type in BUTTON_TYPES:
        caption = _quoted(field.label or field.value)
        return f"{within}:is(button:has-text({caption}), input[value={caption}])"
    if field.type == "text":
        return f"{within}:is(input[type=text], input:not([type]))"
    return within + (field.type if field.type in ("select", "textarea") else f"[type={field.type}]")


def _quoted(text: str) -> str:
    return '"' + "".join(c if c.isalnum() else f"\\{ord(c):x} " for c in text) + '"'
