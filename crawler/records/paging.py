"""The way from one page of results to the next."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import islice
from urllib.parse import parse_qsl, unquote_plus

from crawler.attributes.words import fold, split_words
from crawler.forms.model import SUBMIT_TYPES, Field, Form
from crawler.forms.reader import read_forms
from crawler.forms.submission import build_request, read_target
from crawler.net.messages import Request
from crawler.net.urls import site_of
from crawler.pages.text import Element, visible_text
from crawler.records.links import searches_again
from crawler.records.model import Paging
from crawler.records.outline import Outline
from crawler.records.words import (
    ARROWS,
    BESIDE,
    COUNTERS,
    CURSORS,
    MORE,
    NEXT,
    SIZES,
    marks_of,
    words_in,
)

_POSTBACK = re.compile(r"""__doPostBack\(\s*['"]([^'"]*)['"]\s*,\s*['"]([^'"]*)['"]""")
_DIGITS = re.compile(r"\d+")
_LONGEST_CAPTION = 60


def next_request(
    outline: Outline,
    inside: Container[Element],
    number: int,
    shown: int,
    submitted: Form | None = None,
) -> Request | None:
    """What follows page `number`, of `shown` records. No pager is `inside` a record."""
    offers = []
    for order, control in enumerate(outline.page.root.iter("a", "link", "button", "input")):
        if control not in inside and (confidence := _confidence(control, number, shown)):
            url = outline.page.resolve(control.get("href", ""))
            related = control.tag not in ("a", "link") or url is None or _continues(outline, url)
            # A bare "Next" elsewhere may be a tour's or a gallery's.
            if related or confidence > 4 or (confidence == 4 and _DIGITS.search(_path_of(url))):
                offers.append((related, confidence, -order, control))
    for *_, control in sorted(offers, key=lambda offer: offer[:3], reverse=True)[:5]:
        if request := _request(outline, control, submitted):
            return request
    return None


def _confidence(control: Element, number: int, shown: int) -> float:
    """How clearly a control says that it leads to the next page; 0 if it does not."""
    parent = control.getparent()
    marks = marks_of(control) | (marks_of(parent) if parent is not None else frozenset())
    if (
        "disabled" in marks
        or "disabled" in control.attrib
        or control.get("aria-disabled") == "true"
    ):
        return 0
    if "next" in control.get("rel", "").lower().split():
        return 5 if control.tag == "a" else 4.5
    if control.tag == "link" or (
        control.tag == "input" and control.get("type") not in SUBMIT_TYPES
    ):
        return 0
    text = visible_text(control) or control.get("value", "")
    if any(map(_says_next, (text, *_descriptions(control)))):
        return 4
    if marks & {"next", "nextlink", "nextpage"} and "last" not in marks:
        return 3
    if text.strip("[]() ") == str(number + 1) and _among_numbers(control, number):
        return 2
    if re.fullmatch(rf"\[?{number * shown + 1} ?[-–] ?\d+\]?", text):
        return 2
    if text in ARROWS and "last" not in marks:
        return 1 - ARROWS.index(text) / len(ARROWS)
    return 0


def _among_numbers(control: Element, number: int) -> bool:
    """A pager shows the page's own number too, which a count or a rating does not."""
    near = (visible_text(each)[:300] for each in islice(control.iterancestors(), 2))
    href = control.get("href", "")
    return bool(words_in(href) & COUNTERS) or any(
        re.search(rf"\b{number}\W+{number + 1}\b", text) for text in near
    )


def _path_of(url: str | None) -> str:
    return url.split("/", 3)[3] if url else ""


def _descriptions(control: Element) -> Iterator[str]:
    for each in (control, *control.iter("img")):
        yield from filter(None, map(each.get, ("aria-label", "title", "alt")))


def _says_next(text: str) -> bool:
    if len(text) > _LONGEST_CAPTION:
        return False
    words = split_words(_DIGITS.sub(" ", text))
    rest = " ".join(word for word in words if word not in BESIDE)
    return rest in NEXT or " ".join(words) in MORE or rest in MORE


def _continues(outline: Outline, url: str) -> bool:
    """Whether an address could be this search's: the same but for numbers, or with its words."""
    here, there = (_DIGITS.sub("", each.partition("?")[0]) for each in (outline.page.url, url))
    if searches_again(outline, url) or any(t in fold(unquote_plus(url)) for t in outline.typed):
        return True
    return here == there or (there.startswith(here) and here.count("/") > 3)


def _request(outline: Outline, control: Element, submitted: Form | None) -> Request | None:
    page, reference = outline.page, control.get("href", "").strip()
    if postback := _POSTBACK.search(reference):
        return _form_request(outline, control, submitted, *postback.groups())
    if control.tag in ("button", "input"):
        return _form_request(outline, control, submitted)
    url = page.resolve(reference)
    if url is None or url == page.url or reference[:1] in "#" or site_of(url) != site_of(page.url):
        return None
    return Request("GET", url)


def _form_request(
    outline: Outline, control: Element, submitted: Form | None, target: str = "", argument: str = ""
) -> Request | None:
    """A pager that is a form. It is followed only back to the address that gave these results."""
    page, owner = outline.page, next(control.iterancestors("form"), None)
    if owner is None or control.get("type", "submit") not in SUBMIT_TYPES:
        return None
    index = list(page.root.iter("form")).index(owner)
    form = next((form for form in read_forms(page) if form.index == index), None)
    if form is None or not _may_page(form, submitted):
        return None
    actions = (form.action, read_target(owner, control, page).action)
    if any(action.split("?")[0] != page.url.split("?")[0] for action in actions):
        return None
    form = replace(form, needs_browser=False, postback=target)
    if not target:
        return build_request(_pressing(form, control), {})
    kept = (field for field in form.fields if field.name != "__EVENTARGUMENT")
    fields = (*kept, Field("__EVENTARGUMENT", "hidden", value=argument))
    return build_request(replace(form, fields=fields), {})


def is_personal(form: Form) -> bool:
    return any(field.type in ("password", "file") for field in form.fields)


def _may_page(form: Form, submitted: Form | None) -> bool:
    """A sign-up or a survey has a "Next" too, and on many sites all forms share one address."""
    is_submitted = submitted and not set(submitted.fingerprints).isdisjoint(form.fingerprints)
    asks = any(field.asks for field in form.fields)
    return not is_personal(form) and (form.searchable or not asks or bool(is_submitted))


def _pressing(form: Form, button: Element) -> Form:
    def is_it(name: str | None, value: str) -> bool:
        return name == button.get("name") and value == button.get("value", value)

    fields = (replace(field, searches=is_it(field.name, field.value)) for field in form.fields)
    return replace(form, fields=tuple(fields))


def learn_paging(first_url: str, second: Request, records: int) -> Paging | None:
    """The parameter that counts pages or records, from the addresses of the first two pages."""
    before = dict(parse_qsl(first_url.partition("?")[2]))
    counts = {str(records): (0, records), str(records + 1): (1, records), "2": (1, 1), "1": (0, 1)}
    changed = [
        Paging(name, *counts[value])
        for name, value in parse_qsl(second.url.partition("?")[2])
        if value in counts and before.get(name) != value and not words_in(name) & CURSORS
    ]
    # A link often spells out the page's size too, or a switch that is set to 1.
    changed = [each for each in changed if not words_in(each.parameter) & SIZES]
    changed.sort(key=lambda each: (not words_in(each.parameter) & COUNTERS, not each.first))
    return changed[0] if changed and second.method == "GET" else None
