"""A form that only a script can send: it is filled in and sent in the browser."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from crawler.forms.model import BUTTON_TYPES, TICK_TYPES, Field, Form
from crawler.net.browser import Tab
from crawler.net.messages import Reply
from crawler.settings import Settings
from crawler.sources.buttons import merit, search_request
from crawler.sources.criteria import field_key, is_box, open_fields
from crawler.sources.filling import Search
from crawler.sources.form import DECLARED, FormSource, gone
from crawler.sources.refresh import find_again
from crawler.sources.safety import NotAllowedError, check_search


class BrowserFormSource(FormSource):
    @classmethod
    def check(cls, form: Form, settings: Settings) -> None:
        """Its method is not known until its script runs: the browser then refuses a POST."""
        check_search(form)
        if not settings.browser:
            raise NotAllowedError("A script sends this form, so it needs a browser.", "browser")

    def _check_robots(self, search: Search) -> None:
        """The address is the script's to choose, and is checked as it is fetched."""

    def _reload(self) -> None:
        """Each submission opens the page anew."""

    def _submit(self, values: Mapping[str, Sequence[str]]) -> tuple[str, Reply]:
        stored = self.reading.form
        self.count_request()
        if stored.kind in DECLARED:
            request = search_request(replace(stored, needs_browser=False), values)
            return "", self.browser.render(request.url)
        with self.browser.open(stored.page_url) as tab:
            page = self.land(tab.read()).page
            self._page_text = page.text
            if (form := find_again(stored, page)) is None:
                raise gone(stored)
            check_search(form)
            return "", submit_in(tab, form, values, self.settings.allow_post)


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
