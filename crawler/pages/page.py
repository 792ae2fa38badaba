"""One parsed page, with cached properties that its readers share."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from lxml import etree

from crawler.net.urls import resolve
from crawler.pages.robots_tags import directives, names_us
from crawler.pages.text import Element, squeeze, visible_text

_LONGEST_BASE = 2048
_DECLARING = ("base", "link", "meta", "script")
_QUERY = re.compile(r"([^?#]*\?)([^#]*)")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


@dataclass(frozen=True, eq=False)
class Page:
    """Readers share `root`, so none of them may change it."""

    url: str
    encoding: str
    root: Element
    robots_header: str = ""  # each X-Robots-Tag on a line of its own
    refresh_header: str = ""
    link_header: str = ""

    @cached_property
    def declarations(self) -> dict[str, list[Element]]:
        """The `base`, `link`, `meta` and `script` elements. They share one walk of the tree."""
        found: dict[object, list[Element]] = {tag: [] for tag in _DECLARING}
        for element in self.root.iter(_DECLARING):
            found[element.tag].append(element)
        return {tag: found[tag] for tag in _DECLARING}

    @cached_property
    def base_url(self) -> str:
        hrefs = (base.get("href") for base in self.declarations["base"])
        href = next((href for href in hrefs if href is not None), "")
        # Every link and action repeats the base, so a huge one would multiply the page's size.
        return (len(href) <= _LONGEST_BASE and resolve(href, self.url)) or self.url

    def resolve(self, reference: str) -> str | None:
        """The http(s) URL that an address on this page names."""
        return resolve(self.with_encoded_query(reference), self.base_url)

    def with_encoded_query(self, reference: str) -> str:
        """A URL's path is always UTF-8, but its query is in the page's encoding."""
        if reference.isascii() or self.is_unicode or not (parts := _QUERY.match(reference)):
            return reference
        return parts[1] + _NOT_ASCII.sub(
            lambda run: quote(run[0], "", self.encoding, "xmlcharrefreplace"), parts[2]
        )

    @property
    def is_unicode(self) -> bool:
        return self.encoding.startswith("utf")

    @cached_property
    def by_id(self) -> dict[str, Element]:
        """The first element that has each id."""
        found: dict[str, Element] = {}
        for element in self.root.iter():
            if key := element.get("id"):
                found.setdefault(key, element)
        return found

    @cached_property
    def title(self) -> str:
        title = next(self.root.iter("title"), None)
        return "" if title is None else squeeze(etree.tostring(title, method="text", encoding=str))

    @cached_property
    def text(self) -> str:
        return visible_text(self.root)

    @cached_property
    def meta(self) -> dict[str, str]:
        """The content of each `meta` element, by its lower-case name or property."""
        found: dict[str, str] = {}
        for meta in self.declarations["meta"]:
            if name := meta.get("name") or meta.get("property") or meta.get("http-equiv"):
                found.setdefault(name.lower(), meta.get("content", ""))
        return found

    @property
    def noindex(self) -> bool:
        return not self._directives.isdisjoint({"noindex", "none"})

    @property
    def nofollow(self) -> bool:
        return not self._directives.isdisjoint({"nofollow", "none"})

    @cached_property
    def _directives(self) -> set[str]:
        ours = (meta for meta in self.declarations["meta"] if names_us(meta.get("name", "")))
        return directives([*self.robots_header.split("\n"), *(m.get("content", "") for m in ours)])
