"""Where a page leads."""

from dataclasses import dataclass, field

from crawler.net.urls import origin_of, resolve
from crawler.pages.page import Page
from crawler.pages.text import Element, squeeze, visible_text

_MEMO_SIZE = 50_000


@dataclass(frozen=True, slots=True)
class Link:
    """Most links have been seen on an earlier page, so all but the URL is read on demand."""

    url: str
    element: Element

    @property
    def text(self) -> str:
        """What the link says, or else what its title or its image says."""
        element = self.element
        if text := visible_text(element):
            return text
        for node in element.iter():
            if label := node.get("alt") or node.get("title") or node.get("aria-label"):
                return squeeze(label)
        return ""

    @property
    def nofollow(self) -> bool:
        rel = self.element.get("rel", "").lower()
        return "nofollow" in rel or "sponsored" in rel or "ugc" in rel


@dataclass(slots=True)
class LinkMemo:
    """The references that a site's earlier pages made, each under what it is relative to."""

    _met: set[str | tuple[str, str]] = field(default_factory=set)


def read_links(page: Page, memo: LinkMemo | None = None) -> list[Link]:
    """Each http(s) URL that the page links to or frames, once, in the page's order.

    With a `memo`, most links that an earlier page gave are left out, at almost no cost.
    """
    met = memo._met if memo else set()
    if len(met) > _MEMO_SIZE:
        met.clear()
    base = page.base_url
    origin, folder = origin_of(base), base.partition("?")[0].rpartition("/")[0] + "/"
    links: dict[str, Link] = {}
    for element in page.root.iter("a", "area", "frame", "iframe"):
        if not (reference := element.get("href") or element.get("src")):
            continue
        first = reference[0]
        key: str | tuple[str, str]
        if first == "/":
            key = (origin, reference)
        elif reference.startswith(("http://", "https://")):
            key = reference
        else:
            key = (base if first in "?#" or first <= " " else folder, reference)
        if key not in met:
            met.add(key)
            if (url := resolve(reference, base)) and url not in links:
                links[url] = Link(url, element)
    return list(links.values())
