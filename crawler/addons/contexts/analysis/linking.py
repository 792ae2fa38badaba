"""Adding links to the phrases of a page (the paper's section 5.2)."""

from collections.abc import Callable, Sequence

from crawler.addons.contexts.analysis.trie import PhraseTrie, find_phrases
from crawler.pages.text import Element

ADDED = "added"  # the class of an added link
_LEFT_ALONE = frozenset({"a", "code", "pre", "kbd", "samp", "tt", "var"})
_QUIET_CHARACTERS = 1200  # a phrase is not linked again so soon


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
        self._read = 0
        self._quiet_until: dict[str, int] = {}

    def split(self, text: str | None) -> tuple[str | None, list[Element]]:
        """The text before the first link, and the links, each with the text after it."""
        if not text:
            return text, []
        matches = []
        for match in find_phrases(text, self._tries, self._url):
            if self._read + match.start >= self._quiet_until.get(match.key, 0):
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
