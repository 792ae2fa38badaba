"""Where a page leads."""

from dataclasses import dataclass

from crawler.net.urls import resolve
from crawler.pages.page import Page
from crawler.pages.text import Element, visible_text


@dataclass(frozen=True, slots=True)
class Link:
    """Most links have been seen on an earlier page, so all but the URL is read on demand."""

    url: str
    element: Element

    @property
    def text(self) -> str:
        return visible_text(self.element)

    @property
    def nofollow(self) -> bool:
        return "nofollow" in self.element.get("rel", "").lower()


def read_links(page: Page) -> list[Link]:
    """Each http(s) URL that the page links to or frames, once, in the page's order."""
    links: dict[str, Link] = {}
    for element in page.root.iter("a", "area", "frame", "iframe"):
        reference = element.get("href") or element.get("src")
        if reference and (url := resolve(reference, page.base_url)) and url not in links:
            links[url] = Link(url, element)
    return list(links.values())
