"""One parsed page, and what several readers ask of it."""

from dataclasses import dataclass
from functools import cached_property

from lxml import etree

from crawler.net.urls import resolve
from crawler.pages.text import Element, squeeze, visible_text


@dataclass(frozen=True, eq=False)
class Page:
    """Readers share `root`, so none of them may change it."""

    url: str
    encoding: str
    root: Element
    robots_header: str = ""  # X-Robots-Tag

    @cached_property
    def base_url(self) -> str:
        hrefs = (base.get("href") for base in self.root.iter("base"))
        href = next((href for href in hrefs if href is not None), "")
        return resolve(href, self.url) or self.url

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
        for meta in self.root.iter("meta"):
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
        said = (self.robots_header, self.meta.get("robots", ""), self.meta.get("formscout", ""))
        return {word.strip() for word in ",".join(said).lower().split(",")}
