"""A page's links, with the text and markup around each."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from crawler.net.urls import origin_of, resolve
from crawler.pages.page import Page
from crawler.pages.refresh import read_refresh
from crawler.pages.text import INLINE, UNSEEN, Element, squeeze

_LINK_TAGS = ("a", "area", "frame", "iframe")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "caption")
_UNNAMED = frozenset({"html", "body", "li", "tr", "td", "span"})  # classes vary by state
_WRAPPERS = frozenset({"html", "body", "div", "span", "tbody", "font", "center"})
_NOT_ENDORSED = frozenset({"nofollow", "sponsored", "ugc"})
_DIGITS = re.compile(r"\d+")
_ROOTED = ("/", "http://", "https://", "mailto:", "javascript:", "tel:")
_MEMO_SIZE = 8000
_PLACE_LENGTH = 160
_PIECE = 400
_NEAR = 100  # characters on each side of a link


class _Layout:
    """What the links of one page share, computed on first use."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._places: dict[Element | None, str] = {None: ""}

    def place(self, element: Element | None) -> str:
        unknown = []
        while (place := self._places.get(element)) is None and element is not None:
            unknown.append(element)
            element = element.getparent()
        place = place or ""
        for node in reversed(unknown):
            tag = str(node.tag)
            name = None if tag in _UNNAMED else node.get("id") or node.get("class")
            place = self._places[node] = (place + _step(tag, name and name[:60]))[-_PLACE_LENGTH:]
        return place

    @cached_property
    def headings(self) -> dict[Element, str]:
        found, heading = {}, ""
        for element in self._root.iter(*_LINK_TAGS, *_HEADINGS):
            if element.tag in _LINK_TAGS:
                found[element] = heading
            elif element.find("a") is None:  # a linked heading names one entry, not a section
                heading = _opening(element)
        return found


@dataclass(slots=True)
class Link:
    """Most links are never followed, so all but the URL is read on demand."""

    url: str
    elements: list[Element]  # a page often links to one URL from a picture and from words
    _layout: _Layout

    @property
    def element(self) -> Element:
        return self.elements[0]

    @property
    def loads_itself(self) -> bool:
        """Whether a browser opens it with no click: a frame or a refresh."""
        return self.element.tag not in ("a", "area")

    @property
    def text(self) -> str:
        """The anchor text, or else the link's title or its image's alt text."""
        if len(self.elements) == 1:
            return _label(self.element)
        return " | ".join(filter(None, dict.fromkeys(map(_label, self.elements[:3]))))

    @property
    def nofollow(self) -> bool:
        """Whether all the page's links to the URL are nofollow, sponsored or ugc."""
        return all(
            not _NOT_ENDORSED.isdisjoint(element.get("rel", "").lower().replace(",", " ").split())
            for element in self.elements
        )

    @property
    def place(self) -> str:
        """The elements that hold the link, such as `/header/ul.menu/li`."""
        return self._layout.place(self.element.getparent())

    @property
    def around(self) -> str:
        """The link's title, and the loose words just before and after it."""
        element = self.element
        previous, parent = element.getprevious(), element.getparent()
        before = previous.tail if previous is not None else parent is not None and parent.text
        after = element.tail or ""
        return squeeze(f"{(before or '')[-_NEAR:]} {element.get('title', '')} {after[:_NEAR]}")

    @property
    def description(self) -> str:
        """The text after the link, up to the next entry of a list of sites."""
        node = self.element
        pieces = [node.get("title", ""), node.tail or ""]
        for _ in range(6):
            following, parent = node.getnext(), node.getparent()
            if following is not None:
                if following.tag in ("li", "tr", "dt", *_HEADINGS) or _has_link(following):
                    break
                node = following
                pieces.append(_opening(node))
            elif parent is not None and parent.tag in INLINE | {"dt", "td", "th", *_HEADINGS}:
                node = parent
            else:
                break
            pieces.append(node.tail or "")
        return squeeze(" ".join(piece[:_PIECE] for piece in pieces))

    @property
    def heading(self) -> str:
        """The title of the section that the link is in."""
        return self._layout.headings.get(self.element, "")


class LinkMemo:
    """The links of a site's earlier pages. It is cleared when full."""

    def __init__(self) -> None:
        self._met: dict[str, set[str | None]] = {}  # by the origin or folder that each is under
        self._size = 0

    def fresh(self, references: list[str | None], base: str) -> dict[str | None, str]:
        """The references that name a new URL, each with that URL."""
        if self._size > _MEMO_SIZE:
            self._met, self._size = {}, 0
        folders = _folders_above(base)
        on_site = self._met.setdefault(origin_of(base), {None})
        in_folder = self._met.setdefault(folders[0], set())
        unmet = set(references) - on_site - in_folder
        self._size += len(unmet) + 1
        urls: dict[str | None, str] = {}
        for reference in filter(None, unmet):
            if reference[0] == "#":
                continue
            if reference[0] > " " and reference[0] not in "?/\\" and ":" not in reference:
                in_folder.add(reference)
                # Most relative references are the site's menu again, seen from another folder.
                rest, up = reference, 0
                while up < len(folders) and rest.startswith("../"):
                    rest, up = rest[3:], up + 1
                if up < len(folders) and folders[up] + rest in on_site:
                    continue
            if (url := resolve(reference, base)) and url not in on_site:
                urls[reference] = url
        on_site.update(urls.values(), (r for r in unmet if r and r.startswith(_ROOTED)))
        return urls


def read_links(page: Page, memo: LinkMemo | None = None) -> list[Link]:
    """Each http(s) URL that the page links to, frames or refreshes to, once, in order.

    A `memo` leaves out, at almost no cost, what earlier pages gave.
    """
    elements = list(page.root.iter(*_LINK_TAGS))
    references = [element.get("href") or element.get("src") for element in elements]
    if (refresh := read_refresh(page)) and refresh.reference:
        elements.insert(0, refresh.element)
        references.insert(0, refresh.reference)
    if not page.is_unicode:
        references = [each and page.with_encoded_query(each) for each in references]
    if not (urls := (memo or LinkMemo()).fresh(references, page.base_url)):
        return []
    layout = _Layout(page.root)
    links: dict[str, Link] = {}
    for element, url in zip(elements, map(urls.get, references), strict=True):
        if url in links:
            links[url].elements.append(element)
        elif url:
            links[url] = Link(url, [element], layout)
    return list(links.values())


def _folders_above(url: str) -> list[str]:
    """Nearest first."""
    parts = url.partition("?")[0].split("/")
    return [
        "/".join(parts[:end]) + "/" for end in range(len(parts) - 1, max(2, len(parts) - 9), -1)
    ]


@lru_cache(maxsize=4096)
def _step(tag: str, name: str | None) -> str:
    if name and (words := _DIGITS.sub("", name.lower().replace("/", "")).split()):
        return f"/{tag[:12]}.{words[0][:24]}"
    return "" if tag in _WRAPPERS else f"/{tag[:12]}"


def _label(element: Element) -> str:
    text = _opening(element) if len(element) else squeeze(element.text or "")
    if text:
        return text
    for node in islice(element.iter(), 5):
        if label := node.get("alt") or node.get("title") or node.get("aria-label"):
            return squeeze(label)
    return ""


def _has_link(element: Element) -> bool:
    return any(node.tag == "a" for node in islice(element.iter(), 40))


def _opening(element: Element) -> str:
    """An element's first words, at a cost that does not grow with what it holds."""
    pieces = []
    for node in islice(element.iter(), 12):
        if (text := node.text) and node.tag not in UNSEEN:
            pieces.append(text[:_PIECE])
        if (tail := node.tail) and node is not element:
            pieces.append(tail[:_PIECE])
    return squeeze(" ".join(pieces))
