"""A page's main content: all but its site's menus, banners and footers."""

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
_MENU_NAME = re.compile(r"(?<![a-z])(nav(bar|igation|box)?|menu|breadcrumbs?|pagination)\b")
_MARGIN_NAME = re.compile(r"(?<![a-z])(footer|sidebar|masthead)\b")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LINKED_SHARE = 0.5  # of the letters of a menu
_LEAST_CONTENTS = 3  # links in a table of contents; fewer may only skip the menu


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
    """Without the site's menus, banners and footers."""
    root = deepcopy(page.root)
    etree.strip_elements(root, *_NEVER_CONTENT, with_tail=False)
    # A wrapper round the whole page may be named after the menu that it also holds, or be
    # hidden until a script shows it.
    most = len(visible_text(root)) / 2
    references = (link.get("href", "") for link in root.iter("a"))
    targets = {each[1:] for each in references if each.startswith("#")}
    frames, wrappers = [], 0
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        if not (element.get("hidden") is not None or _is_frame(element, targets)):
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


def _is_frame(element: Element, targets: set[str]) -> bool:
    """A name alone is no proof: a restaurant has a `menu`, and a manual a `navigation`."""
    names = f"{element.get('id', '')} {element.get('class', '')}".lower().replace("_", "-")
    tag, role = element.tag, element.get("role")
    if tag == "nav" or role == "navigation":
        return not _lists_contents(element)
    if role in _FRAME_ROLES:
        return True
    if tag in _HEADINGS:
        return False
    is_margin = _MARGIN_NAME.search(names)
    if (tag in _FRAME_TAGS or is_margin) and not _is_content(element, targets):
        return True
    is_named = is_margin or _MENU_NAME.search(names)
    return bool(is_named) and _is_mostly_links(element) and not _lists_contents(element)


def _is_content(margin: Element, targets: set[str]) -> bool:
    """It may be part of an article, a section that is named after its heading, or a footnote."""
    if next(margin.iterancestors("article", "main"), None) is not None:
        return True
    heading = next(margin.iterchildren(*_HEADINGS), None)
    if heading is not None and _MARGIN_NAME.search(visible_text(heading).lower()):
        return True
    is_linked_to = any(each.get("id") in targets for each in margin.iter(etree.Element))
    return margin.tag == "aside" and is_linked_to and not _is_mostly_links(margin)


def _is_mostly_links(element: Element) -> bool:
    links = [link for link in element.iter("a") if link.get("href") is not None]
    linked = sum(map(_letters, links))
    return bool(links) and linked >= _LINKED_SHARE * _letters(element)


def _letters(element: Element) -> int:
    return sum(map(str.isalnum, visible_text(element)))


def _lists_contents(element: Element) -> bool:
    references = [link.get("href", "") for link in element.iter("a")]
    in_page = all(len(each) > 1 and each.startswith("#") for each in references)
    return in_page and len(references) >= _LEAST_CONTENTS
