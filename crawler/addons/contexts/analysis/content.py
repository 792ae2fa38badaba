"""A page's main content, without the site's menus, banners and footers."""

import re
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

from lxml import etree

from crawler.pages.links import Link, read_links
from crawler.pages.page import Page
from crawler.pages.text import UNSEEN, Element, visible_text

MAX_TITLE = 300

_NEVER_CONTENT = (*(UNSEEN - {"head"}), "noscript", "select", "button", "textarea", "dialog")
_MOST_WRAPPERS = 8  # measuring each costs a reading of the page
_FRAME_TAGS = frozenset({"nav", "footer", "aside", "header"})
_FRAME_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "complementary"})
_FRAME_NAME = re.compile(
    r"(?<![a-z])(nav(bar|igation|box)?|menu|footer|sidebar|breadcrumbs?|masthead|pagination)\b"
)


@dataclass(frozen=True)
class Content:
    page: Page  # a copy, without the frame
    title: str

    @cached_property
    def links(self) -> list[Link]:
        """Links to other pages, without nofollow links and embedded resources."""
        links = () if self.page.nofollow else read_links(self.page)
        own = self.page.url
        return [
            each for each in links if not (each.nofollow or each.loads_itself or each.url == own)
        ]

    @cached_property
    def digest(self) -> str:
        """It stays the same when only tokens, scripts or menus change."""
        parts = (self.title, self.page.text, *(link.url for link in self.links))
        return blake2b("\n".join(parts).encode(errors="replace"), digest_size=16).hexdigest()


def read_content(page: Page) -> Content:
    root = deepcopy(page.root)
    etree.strip_elements(root, *_NEVER_CONTENT, with_tail=False)
    # A wrapper round the whole page may be named after the menu that it also holds, or be
    # hidden until a script shows it.
    most = len(visible_text(root)) / 2
    frames, wrappers = [], 0
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        if not (element.get("hidden") is not None or _is_frame(element)):
            continue
        if wrappers < _MOST_WRAPPERS and len(visible_text(element)) >= most:
            wrappers += 1
        else:
            frames.append(element)
            walk.skip_subtree()
    for element in frames:
        element.clear(keep_tail=True)
    content = Page(page.url, page.encoding, root, page.robots_header)
    return Content(content, page.title[:MAX_TITLE])


def _is_frame(element: Element) -> bool:
    if element.tag in _FRAME_TAGS:
        return element.tag == "nav" or next(element.iterancestors("article", "main"), None) is None
    names = f"{element.get('id', '')} {element.get('class', '')}".lower().replace("_", "-")
    return element.get("role") in _FRAME_ROLES or bool(_FRAME_NAME.search(names))
