"""Bytes to a `Page`."""

from collections.abc import Mapping

from lxml import etree
from w3lib.encoding import html_to_unicode

from crawler.pages.page import Page
from crawler.settings import Settings

_DEFAULTS = Settings()


def parse_page(
    url: str, body: bytes, headers: Mapping[str, str] | None = None, settings: Settings = _DEFAULTS
) -> Page:
    """Decode and parse a reply. Header names are in lower case."""
    headers = headers or {}
    encoding, source = html_to_unicode(headers.get("content-type"), body)
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(source.encode(), parser) if source.strip() else None
    root = etree.Element("html") if root is None else root
    return Page(url, encoding, root, headers.get("x-robots-tag", ""))
