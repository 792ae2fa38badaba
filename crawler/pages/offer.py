"""What a small page offers its reader, apart from its site's header, menus and footer."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from lxml import etree

from crawler.net.urls import site_of
from crawler.pages.page import Page
from crawler.pages.text import INLINE, UNSEEN, Element, squeeze
from crawler.text import fold

FEW_LETTERS = 400
FEW_LINKS = 3

_MOST_LETTERS = 1500  # a wall explains itself at length
_MOST_LINKS = 8
_MOST_ELEMENTS = 3000

_FRAME_TAGS = frozenset({"header", "nav", "footer", "aside"})
_FRAME_ROLES = frozenset({"banner", "navigation", "contentinfo", "complementary"})
# Only a whole name: `has-sidebar` is the wrapper of a page.
_FRAME_NAMES = re.compile(
    r"(?:(?:site|main|top|global|primary)[-_]?)?"
    r"(?:header|masthead|nav|navbar|navigation|menu|footer|sidebar)",
    re.IGNORECASE,
)
_NOT_SHOWN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_TYPED_INTO = frozenset({"", "text", "search", "email", "number", "date", "tel", "url"})
_HAS_OWN_TEXT = etree.XPath("boolean((.|li)/text()[normalize-space()] | li/*[not(self::a)])")


@dataclass
class Offer:
    lines: list[str] = field(default_factory=list)  # text outside links and lists of options
    headings: list[str] = field(default_factory=list)  # the title first
    hidden: list[str] = field(default_factory=list)  # text that waits for a script to show it
    letters: int = 0
    links: int = 0
    links_away: int = 0  # those of `links` that leave the site
    boxes: list[Element] = field(default_factory=list)  # to type in or choose from
    passwords: list[Element] = field(default_factory=list)
    widgets: list[Element] = field(default_factory=list)  # CAPTCHAs that a script draws
    has_choice: bool = False  # among radio buttons
    frame_links: int = 0
    has_frame_box: bool = False
    has_link_list: bool = False  # counted in `frame_links`, though it may be no menu

    @property
    def is_brief(self) -> bool:
        return self.letters <= FEW_LETTERS and self.links <= FEW_LINKS

    @property
    def has_no_frame(self) -> bool:
        return self.links + self.frame_links <= _MOST_LINKS

    @property
    def is_dead_end(self) -> bool:
        return self.is_brief and not (
            self.links or self.frame_links or self.boxes or self.has_frame_box or self.has_choice
        )


def is_brief(page: Page) -> bool:
    """A few words and links, with nothing to fill in."""
    offer = read_offer(page)
    return bool(offer and offer.is_brief and not (offer.boxes or offer.has_link_list))


def is_dead_end(page: Page) -> bool:
    """A few words, with nothing to follow or fill in."""
    return bool((offer := read_offer(page)) and offer.is_dead_end)


def read_offer(page: Page, typed: Iterable[str] = ()) -> Offer | None:
    """None for a page that is not small. Lines that repeat something `typed` are left out."""
    offer, pieces = Offer(headings=[page.title]), list[str]()
    walk = etree.iterwalk(page.root, events=("start", "end"))
    for seen, (event, element) in enumerate(walk):
        text = "" if element.tag in INLINE else "\n"
        if event == "end":
            text += _run_on(element.tail, offer)
        elif _takes_whole(element, page, offer):
            walk.skip_subtree()
        else:
            text += _run_on(element.text, offer)
        pieces.append(text)
        if offer.letters > _MOST_LETTERS or offer.links > _MOST_LINKS or seen > _MOST_ELEMENTS:
            return None

    def not_echoed(lines: Iterable[str]) -> Iterator[str]:
        return (line for line in lines if line and not any(t in fold(line) for t in typed))

    offer.lines = list(not_echoed(map(squeeze, "".join(pieces).split("\n"))))
    offer.headings = list(not_echoed(offer.headings))
    return offer


def _run_on(text: str | None, offer: Offer) -> str:
    offer.letters += len(text.strip()) if text else 0
    return text.replace("\n", " ") if text else ""


def _takes_whole(element: Element, page: Page, offer: Offer) -> bool:
    """Note the element in `offer`. True if what it holds is not the page's own text."""
    tag = element.tag
    if tag in ("a", "area"):
        if (reference := element.get("href")) is not None:
            url = page.resolve(reference)
            offer.links += 1
            offer.links_away += not url or site_of(url) != site_of(page.url)
        return True
    if tag in ("select", "textarea") or _is_box(element):
        offer.boxes.append(element)
        return True
    if tag == "input":
        kind = element.get("type", "").lower()
        offer.has_choice |= kind == "radio"
        offer.passwords += [element] * (kind == "password")
    elif _is_widget(element):
        offer.widgets.append(element)
    elif _is_spare_message(element):
        offer.hidden.append(_start_of(element))
        return True
    elif tag in ("h1", "h2"):
        offer.headings.append(_start_of(element))
    elif _is_frame(element):
        links, has_box = _links_in(element), any(map(_is_box, element.iter("input")))
        offer.frame_links += links
        offer.has_frame_box |= has_box
        return bool(links or has_box) or tag != "header"  # which may only hold the page's heading
    elif tag == "ul" and _links_in(element) > _MOST_LINKS and not _HAS_OWN_TEXT(element):
        offer.frame_links += _MOST_LINKS + 1
        offer.has_link_list = True
        return True
    return tag in UNSEEN


def _start_of(element: Element) -> str:
    return squeeze("".join(islice(element.itertext(), 20)))[:_MOST_LETTERS]


def _links_in(element: Element) -> int:
    return sum(1 for _ in islice(element.iter("a"), _MOST_LINKS + 1))


def _is_box(element: Element) -> bool:
    return element.tag == "input" and element.get("type", "text").lower() in _TYPED_INTO


def _is_widget(element: Element) -> bool:
    is_drawn = element.tag == "div" and element.get("data-size") != "invisible"
    return element.tag in ("altcha-widget", "cap-widget") or (
        is_drawn and "data-sitekey" in element.attrib
    )


def _is_spare_message(element: Element) -> bool:
    """Text that is hidden until a script has cause to show it."""
    is_hidden = "hidden" in element.attrib or _NOT_SHOWN.search(element.get("style", ""))
    return bool(is_hidden) and next(element.iter("a", "input", "select", "body"), None) is None


def _is_frame(element: Element) -> bool:
    if element.tag not in ("div", "ul"):
        return element.tag in _FRAME_TAGS
    names = f"{element.get('id', '')} {element.get('class', '')}".split()
    return element.get("role") in _FRAME_ROLES or any(map(_FRAME_NAMES.fullmatch, names))
