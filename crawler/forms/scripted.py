"""Whether a page is likely to get its forms from a script, and so is worth rendering."""

import re
from itertools import islice

from crawler.forms.vocabulary import cues_in
from crawler.pages.page import Page
from crawler.pages.text import UNSEEN, Element

_MOUNT_POINTS = frozenset({"root", "app", "__next", "__nuxt", "___gatsby", "svelte", "q-app"})
_WIDGET_TAGS = frozenset({"app-root", "gcse:search", "gcse:searchbox-only"})
_CODE_TYPES = ("", "module", "text/javascript", "application/javascript")
_AWAITS_RECORDS = re.compile(r"^(?:hits|searchbox|results)$|(?:grid|table)$", re.IGNORECASE)
_TABLES_READ = 20
_ELEMENTS_OF_A_SHELL = 60
_LETTERS_OF_A_SHELL = 200
_LINKS_OF_A_SHELL = 2


def has_scripts(page: Page) -> bool:
    return any(each.get("type", "").lower() in _CODE_TYPES for each in page.declarations["script"])


def looks_script_built(page: Page) -> bool:
    """True for a page with scripts and almost no content, or with an app's empty mount point."""
    body = page.root.find("body")
    if not has_scripts(page):
        return False
    if body is None or _is_shell(body):
        return True
    places = [each for each in body.iter("div", "main", *_WIDGET_TAGS) if _is_empty(each)]
    if any(each.get("id") in _MOUNT_POINTS or each.tag in _WIDGET_TAGS for each in places):
        return True
    # Beside a real search box, an empty "search" element is only where its suggestions go.
    return next(body.iter("input"), None) is None and any(
        "search" in cues_in(f"{each.get('id', '')} {each.get('class', '')}")
        for each in places
        if each.get("id") or "gcse" in each.get("class", "")
    )


def is_worth_rendering(page: Page) -> bool:
    """Also true for a full page with a table or a list that a script is to fill or to filter."""
    if not has_scripts(page) or (body := page.root.find("body")) is None:
        return looks_script_built(page)
    code = " ".join(script.text or "" for script in page.declarations["script"])
    for table in islice(body.iter("table"), _TABLES_READ):
        is_named = bool(table.get("id")) and f"#{table.get('id')}" in code
        if table.find(".//th") is not None and (is_named or table.find(".//td") is None):
            return True
    return looks_script_built(page) or any(
        _AWAITS_RECORDS.search(each.get("id", "")) and _is_empty(each)
        for each in body.iter("div", "ul", "ol", "section")
    )


def _is_shell(body: Element) -> bool:
    elements = list(islice(body.iter(), _ELEMENTS_OF_A_SHELL + 1))
    if len(elements) > _ELEMENTS_OF_A_SHELL:
        return False
    warnings = {each for noscript in body.iter("noscript") for each in noscript.iter()}
    seen = [each for each in elements if each not in warnings and each.tag not in UNSEEN]
    letters = sum(len(f"{each.text or ''}{each.tail or ''}".strip()) for each in seen)
    tags = [each.tag for each in seen]
    return (
        letters < _LETTERS_OF_A_SHELL
        and tags.count("a") <= _LINKS_OF_A_SHELL
        and "form" not in tags
    )


def _is_empty(element: Element) -> bool:
    return next(iter(element), None) is None and len((element.text or "").strip()) < 20
