"""Mining a page: its main content, and the links there that its context's other pages can use.

The method is that of "Linking in context", section 4.1.1.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

from lxml import etree

from crawler.addons.contexts.analysis.terms import (
    WeightedTerms,
    heaviest,
    key_of,
    rarity,
    read_terms,
    vocabulary,
)
from crawler.addons.contexts.analysis.trie import runs_of_words
from crawler.attributes.words import fold, stem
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
MAX_LINKS = 300  # from one page
MAX_URL = 2048  # PostgreSQL cannot index much more
_FEATURES = 150  # the method's l: the words that a page is about
_TOP_FEATURES = 20  # the method's n
_LONGEST_LABEL = 200
_LONGEST_PHRASE = 8
_LEAST_WORD_RARITY = 0.65  # alone, `available` or `source` would be linked on every page
_LEAST_NAME_RARITY = 0.4
_ADDRESS = re.compile(r"\s*([a-z]+://|mailto:|www\.|\S+@\S+$)", re.IGNORECASE)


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


@dataclass(frozen=True)
class MinedLink:
    phrase: str  # the text that it can stand on
    url: str
    label: str  # the whole of the link's text
    strong: bool


@dataclass(frozen=True)
class MinedPage:
    url: str
    title: str
    digest: str
    terms: WeightedTerms
    links: tuple[MinedLink, ...]
    noindex: bool = False


def mine(content: Content) -> MinedPage:
    terms = read_terms(content.title, content.page.text)
    words = {term: weight for term, weight in terms.weights.items() if " " not in term}
    ranks = {term: rank for rank, term in enumerate(heaviest(words, _FEATURES))}
    found: dict[tuple[str, str], MinedLink] = {}
    for link in content.links:
        label = link.text.partition(" | ")[0]
        if len(label) <= _LONGEST_LABEL and len(link.url) <= MAX_URL and not _ADDRESS.match(label):
            for phrase, strong in _judged_phrases(label, ranks):
                mined = MinedLink(phrase, link.url, label, strong)
                found.setdefault((key_of(phrase), link.url), mined)
    links = sorted(found.values(), key=lambda link: not link.strong)[:MAX_LINKS]
    page = content.page
    return MinedPage(page.url, content.title, content.digest, terms, tuple(links), page.noindex)


def cut_into_phrases(label: str) -> list[list[str]]:
    """`More on Vannevar Bush and the Memex` gives Vannevar Bush, and Memex.

    A title, such as `Hounds of Love`, is kept whole as well.
    """
    lists, phrases = vocabulary(), []
    for run in runs_of_words(label):
        words = [word[0] for word in run]
        fragments: list[list[str]] = [[]]
        for word in words:
            folded = fold(word)
            leads_about = word.islower() and stem(folded) in lists.navigation
            if folded in lists.stop or leads_about or len(word) < 2:
                fragments.append([])
            else:
                fragments[-1].append(word)
        is_title = all(not w.islower() or fold(w) in lists.stop for w in words)
        leads_in = words[0].islower() or stem(fold(words[0])) in lists.navigation
        if is_title and len(fragments) > 1 and fragments[-1] and not leads_in:
            fragments.insert(0, words)
        phrases += fragments
    return [words for words in phrases if len(words) <= _LONGEST_PHRASE and _names_a_subject(words)]


def _names_a_subject(words: list[str]) -> bool:
    lists = vocabulary()
    if len(words) == 1:
        least = _LEAST_WORD_RARITY if words[0].islower() else _LEAST_NAME_RARITY
        if rarity(key_of(words[0])) < least:
            return False
    return any(
        not (word in lists.stop or stem(word) in lists.navigation or word.isdigit())
        for word in map(fold, words)
    )


def _judged_phrases(label: str, ranks: dict[str, int]) -> Iterator[tuple[str, bool]]:
    """Each phrase that the page is about, and whether its link is strong."""
    for words in cut_into_phrases(label):
        if known := [ranks[key] for key in map(key_of, words) if key in ranks]:
            yield " ".join(words), len(known) > 1 or known[0] < _TOP_FEATURES
        # Link the surname too: after `Vannevar Bush`, a page says only `Bush`.
        is_name = len(words) in (2, 3) and all(word.istitle() for word in words)
        is_central = ranks.get(key_of(words[-1]), _FEATURES) < _TOP_FEATURES
        if is_name and is_central and _names_a_subject(words[-1:]):
            yield words[-1], False
