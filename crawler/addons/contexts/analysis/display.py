"""Another site's page as markup that is safe inside one of ours, with links added to its phrases.

nh3 cleans it first, so that the page cannot use our own classes, and again last, so that what a
browser gets is the sanitiser's own output.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote, unquote

import nh3
from lxml import etree

from crawler.addons.contexts.analysis.terms import NOT_EVERYDAY, UNCOMMON, rarity
from crawler.addons.contexts.analysis.trie import PhraseTrie, find_phrases
from crawler.pages.page import Page
from crawler.pages.text import Element

RATINGS = {1: "bad", 2: "poor", 3: "good", 4: "very good", 5: "excellent"}

_ID_PREFIX = "page-"
_IN_FRAGMENTS = "/?:@!$&'()*+,;="
_TAGS = nh3.ALLOWED_TAGS - {"area", "map", "nav", "header", "footer", "aside"} | {"section"}
_ATTRIBUTES = {
    "*": {"id", "lang", "dir"},
    "a": {"href"},
    "img": {"src", "data-src", "alt"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LETTERS = re.compile(r"[^\W\d_]+")
ADDED = "added"  # the class of an added link
_LEFT_ALONE = frozenset({"a", "code", "pre", "kbd", "samp", "tt", "var"})
_QUIET_CHARACTERS = 1200  # a phrase is not linked again so soon


@dataclass(frozen=True)
class LinkTargets:
    """Where the parts of a page lead, once it is inside the service."""

    of_page: Callable[[str], str]  # from a link's URL
    of_phrase: Callable[[str], str]
    allows_image: Callable[[str], bool]


@dataclass(frozen=True)
class Display:
    html: str
    phrases: list[str]
    hidden_images: int


def display(
    page: Page, tries: Sequence[PhraseTrie], ratings: Mapping[str, int], addresses: LinkTargets
) -> Display:
    """With the phrases of `tries` linked, and a mark on each link to a page in `ratings`."""
    body = page.root.find("body")
    source = "" if body is None else etree.tostring(_anchored(body), method="html", encoding=str)
    clean = nh3.clean(source, tags=_TAGS, attributes=_ATTRIBUTES, link_rel=None)
    parser = etree.HTMLParser(huge_tree=True, collect_ids=False)
    root = etree.fromstring(f"<body><div>{_NOT_XML.sub(' ', clean)}</div></body>", parser)[0]
    for link in root.iter("a"):
        _redirect(link, page, ratings, addresses)
    hidden = sum(not _place_image(image, page, addresses) for image in list(root.iter("img")))
    phrases = link_phrases(root, tries, addresses.of_phrase, page.url)
    html = nh3.clean(
        etree.tostring(root, method="html", encoding=str),
        tags=_TAGS,
        attributes=_ATTRIBUTES | {"a": {"href", "title"}, "img": {"src", "alt"}},
        allowed_classes={"a": {ADDED, *(f"rated-{n}" for n in RATINGS)}, "span": {"picture"}},
        set_tag_attribute_values={"img": {"referrerpolicy": "no-referrer", "loading": "lazy"}},
        url_schemes={"http", "https"},
        id_prefix=_ID_PREFIX,
        link_rel=None,
    )
    return Display(html, phrases, hidden)


def anchor_of(fragment: str) -> str:
    """What to put after the address of a displayed page, to reach a place that it names."""
    name = unquote(fragment)
    if not (name and name.isprintable()):
        return ""
    return f"#{_ID_PREFIX}{quote(name.removeprefix(_ID_PREFIX), safe=_IN_FRAGMENTS)}"


def _anchored(body: Element) -> Element:
    """A copy, with a span for each place whose name the sanitiser would drop."""
    body = deepcopy(body)
    for element in list(body.iter(etree.Element)):
        dropped = element.get("id") if element.tag not in _TAGS else None
        if name := element.get("name") if element.tag == "a" else dropped:
            mark = body.makeelement("span", id=_NOT_XML.sub(" ", name))
            mark.tail, element.text = element.text, None
            element.insert(0, mark)
    return body


def _redirect(
    link: Element, page: Page, ratings: Mapping[str, int], addresses: LinkTargets
) -> None:
    """Every link is rewritten, because one left alone could point at the service itself."""
    reference = link.attrib.pop("href", "")
    url = page.resolve(reference) if reference else None
    anchor = anchor_of(reference.partition("#")[2])
    if reference.startswith("#") or (url == page.url and anchor):
        link.set("href", "#" if anchor in ("", anchor_of("top")) else anchor)
    elif url:
        link.set("href", addresses.of_page(url) + anchor)
        if rating := ratings.get(url):
            link.set("class", f"rated-{rating}")
            link.set("title", f"You rated this page {RATINGS[rating]}")


def _place_image(image: Element, page: Page, addresses: LinkTargets) -> bool:
    """An image that is not shown leaves its description."""
    reference = image.get("data-src") or image.get("src")
    url = page.resolve(reference) if reference else None
    if url and addresses.allows_image(url):
        image.set("src", url)
        return True
    description = image.get("alt", "").strip()
    image.clear(keep_tail=True)
    image.tag, image.text = "span", description
    if description:
        image.set("class", "picture")
    return not url


def link_phrases(
    root: Element, tries: Sequence[PhraseTrie], address_of: Callable[[str], str], page_url: str = ""
) -> list[str]:
    """Change the tree, and give the phrases that were linked, each once."""
    linker = _Linker(root, tries, address_of, page_url)
    waiting = [(root, False)]
    while waiting:
        element, ended = waiting.pop()
        if ended:
            element.tail, links = linker.split(element.tail)
            for link in reversed(links):
                element.addnext(link)
        elif element.tag not in _LEFT_ALONE:
            waiting += [(child, end) for child in reversed(element) for end in (True, False)]
            element.text, links = linker.split(element.text)
            element[:0] = links
    return list(linker.phrases.values())


class _Linker:
    def __init__(
        self, root: Element, tries: Sequence[PhraseTrie], address_of: Callable[[str], str], url: str
    ) -> None:
        self.phrases: dict[str, str] = {}
        self._root, self._tries, self._address_of, self._url = root, tries, address_of, url
        self._text = " ".join(map(str, root.itertext()))
        self._read = 0
        self._quiet_until: dict[str, int] = {}

    def split(self, text: str | None) -> tuple[str | None, list[Element]]:
        """The text before the first link, and the links, each with the text after it."""
        if not text:
            return text, []
        matches = []
        for match in find_phrases(text, self._tries, self._url):
            is_due = self._read + match.start >= self._quiet_until.get(match.key, 0)
            if is_due and self._is_telling(text[match.start : match.end], match.key):
                self._quiet_until[match.key] = self._read + match.end + _QUIET_CHARACTERS
                matches.append(match)
        self._read += len(text)
        starts = [*(match.start for match in matches), len(text)]
        links = []
        for match, following in zip(matches, starts[1:], strict=True):
            phrase = text[match.start : match.end]
            link = self._root.makeelement("a", {"class": ADDED, "href": self._address_of(phrase)})
            link.text, link.tail = phrase, text[match.end : following]
            self.phrases.setdefault(match.key, phrase)
            links.append(link)
        return text[: starts[0]], links

    def _is_telling(self, phrase: str, key: str) -> bool:
        """Common words are linked only where they are a name: `Bush`, but not `bush`."""
        if rarity(key) >= (NOT_EVERYDAY if " " in key else UNCOMMON):
            return True
        if " " in key:
            return not phrase[1:].islower()
        return not phrase.islower() and phrase.lower() not in self._lower_case

    @cached_property
    def _lower_case(self) -> set[str]:
        return set(filter(str.islower, _LETTERS.findall(self._text)))
