"""One value for a form wherever its site repeats it."""

import re
from collections.abc import Iterable
from hashlib import blake2b

from crawler.net.urls import resolve
from crawler.pages.page import Page

OWN_PAGE = "."

_SESSION = re.compile(r";[^/]*|/\([A-Za-z]\([^/]*\)\)")  # Java's and ASP.NET's, in the path
_INDEX_PAGE = re.compile(r"/(?:(?:index|default)\.\w+)?$")
_TOKEN = re.compile(r"(?=[a-z-]*\d)[0-9a-f-]{16,}|\d+")


def fingerprint(kind: str, page_url: str, method: str, action: str, names: Iterable[str]) -> str:
    """`action` is a template, and `names` are those of the controls that a person fills in."""
    asked = sorted({_TOKEN.sub("0", name.lower()) for name in names})
    key = "\n".join([kind, _site_and_path(page_url)[0], method, action, *asked])
    return blake2b(key.encode(errors="replace"), digest_size=10).hexdigest()


def action_template(reference: str, page: Page) -> str:
    """An action without what changes from page to page: its query, sessions and numbers."""
    action = resolve(reference, page.base_url) if reference.strip()[:1] not in "#?" else None
    if action is None:
        return OWN_PAGE
    where = _site_and_path(action)
    return OWN_PAGE if where == _site_and_path(page.url) else where[0] + _TOKEN.sub("0", where[1])


def _site_and_path(url: str) -> tuple[str, str]:
    address = url.partition("#")[0].partition("?")[0].partition("//")[2].lower()
    site, slash, path = address.partition("/")
    return site.removeprefix("www."), _INDEX_PAGE.sub("", _SESSION.sub("", slash + path))
