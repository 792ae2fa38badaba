"""Mining a page: the links in its content that its context's other pages can use.

The method is that of "Linking in context", section 4.1.1.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from crawler.addons.contexts.analysis.content import Content
from crawler.addons.contexts.analysis.terms import (
    NOT_EVERYDAY,
    UNCOMMON,
    WeightedTerms,
    heaviest,
    key_of,
    rarity,
    read_terms,
    vocabulary,
)
from crawler.addons.contexts.analysis.trie import runs_of_words
from crawler.attributes.words import stem
from crawler.text import fold

MAX_LINKS = 300  # from one page
MAX_URL = 2048  # PostgreSQL cannot index much more
_FEATURES = 150  # the method's l: the words that a page is about
_TOP_FEATURES = 20  # the method's n
_LONGEST_LABEL = 200
_LONGEST_PHRASE = 8
_IN_A_SENTENCE = re.compile(r"(?<!\w)[a-z]+,? (?=(\w+))")
_ADDRESS = re.compile(r"\s*([a-z]+://|mailto:|www\.|\S+@\S+$)", re.IGNORECASE)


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
    inner_words = {match[1] for match in _IN_A_SENTENCE.finditer(content.page.text)}
    found: dict[tuple[str, str], MinedLink] = {}
    for link in content.links:
        label = link.text.partition(" | ")[0]
        if len(label) <= _LONGEST_LABEL and len(link.url) <= MAX_URL and not _ADDRESS.match(label):
            for phrase, strong in _judged_phrases(label, ranks, inner_words):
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
        least = UNCOMMON if words[0].islower() else NOT_EVERYDAY
        if rarity(key_of(words[0])) < least:
            return False
    return any(
        not (word in lists.stop or stem(word) in lists.navigation or word.isdigit())
        for word in map(fold, words)
    )


def _judged_phrases(
    label: str, ranks: dict[str, int], inner_words: set[str]
) -> Iterator[tuple[str, bool]]:
    """Each phrase that the page is about, and whether its link is strong."""
    for words in cut_into_phrases(label):
        # `Overview` has its capital only because it stands first.
        is_common = len(words) == 1 and rarity(key_of(words[0])) < UNCOMMON
        known = [ranks[key] for key in map(key_of, words) if key in ranks]
        if known and (words[0] in inner_words or not is_common):
            yield " ".join(words), len(known) > 1 or known[0] < _TOP_FEATURES
        # Link the surname too: after `Vannevar Bush`, a page says only `Bush`.
        is_name = len(words) in (2, 3) and all(word.istitle() for word in words)
        is_central = ranks.get(key_of(words[-1]), _FEATURES) < _TOP_FEATURES
        if is_name and is_central and _names_a_subject(words[-1:]):
            yield words[-1], False
