"""Bytes to a `Page`."""

import re
from collections.abc import Mapping
from itertools import dropwhile

from lxml import etree
from w3lib.encoding import html_to_unicode

from crawler.pages.limits import check_counts, check_markup, check_nesting
from crawler.pages.page import Page
from crawler.pages.text import Element
from crawler.settings import Settings

FORM_END = "form-end"  # an empty element that marks where the source had `</form>`

# libxml2 tokenizes as a browser does, but builds another tree. It loses the position of `</form>`,
# which decides who owns a control, and it drops what follows `</body>` or `</html>`.
_END_TAG = re.compile(rb"</(?=[fbhFBH])((?i:form|body|html))(?=[\s/>])")
_FORM_END_TAG = f"<{FORM_END}/>"
_IGNORED_END_TAG = "</ignored-end-"

_USUAL_NESTING = 256  # libxml2's default limit, which spares most pages a check of our own
_HEAD_TAGS = {"base", "link", "meta", "noscript", "script", "style", "template", "title"}
_DEFAULTS = Settings()


def parse_page(
    url: str, body: bytes, headers: Mapping[str, str] | None = None, settings: Settings = _DEFAULTS
) -> Page:
    """Decode and parse a reply, or refuse one past a limit. Header names are in lower case."""
    headers = headers or {}
    encoding, text = html_to_unicode(headers.get("content-type"), body, url=url)
    source = _END_TAG.sub(_rewrite, text.encode(errors="replace"), count=settings.max_elements)
    check_markup(source, settings)
    root, cut_short = _parse(source, huge=False)
    if cut_short:
        root, _ = _parse(source, huge=True)
    if cut_short or settings.max_nesting <= _USUAL_NESTING:
        check_nesting(root, settings.max_nesting)
    check_counts(root, source.count(b"<"), settings)
    _end_head(root)
    stated = (headers.get(name, "") for name in ("x-robots-tag", "refresh", "link"))
    return Page(url, encoding, root, *stated)


def as_written(text: str) -> str:
    """An attribute's value or a textarea's text, without what parsing added to its end tags."""
    return text.replace(_FORM_END_TAG, "").replace(_IGNORED_END_TAG, "</")


def _rewrite(end_tag: re.Match[bytes]) -> bytes:
    if end_tag[1].lower() == b"form":
        return _FORM_END_TAG.encode() + end_tag[0]
    return _IGNORED_END_TAG.encode() + end_tag[1]


def _end_head(root: Element) -> None:
    """Where a page omits `<body>`, libxml2 leaves elements that it does not know in the head."""
    head = next(iter(root), None)
    if head is None or head.tag != "head":
        return
    if not (strays := list(dropwhile(lambda child: child.tag in _HEAD_TAGS, head))):
        return
    body = root.find("body")
    if body is None:
        body = etree.SubElement(root, "body")
    strays[-1].tail, body.text = (strays[-1].tail or "") + (body.text or ""), None
    body[:0] = strays


def _parse(source: bytes, huge: bool) -> tuple[Element, bool]:
    """The tree, and whether libxml2 stopped at a limit of its own."""
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=huge, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root = etree.fromstring(source or b" ", parser)
    stopped = bool(parser.error_log.filter_from_fatals())
    return etree.Element("html") if root is None else root, stopped
