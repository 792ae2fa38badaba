"""Finding the posts that a feed no longer lists, by way of archives and neighbouring posts."""

from collections import deque
from collections.abc import Iterable, Sequence

from crawler.addons.posts.extract.addresses import (
    PostAddresses,
    is_archive,
    is_subject_list,
    key_of,
    without_tracking,
)
from crawler.addons.posts.extract.induction import good_rules
from crawler.addons.posts.extract.model import Rule
from crawler.addons.posts.extract.rules import RuleExtractor
from crawler.addons.posts.extract.text import words
from crawler.net.urls import site_of
from crawler.pages.page import Page
from crawler.ranking.leads import worth_fetching

_MOST_KNOWN = 100_000
_PATIENCE = 15  # stop guessing after so many pages in a row that give no post


class PostFinder:
    """`known` are the addresses of some of the blog's posts, which show what the rest look like."""

    def __init__(self, home: str, known: Sequence[str], rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._addresses = PostAddresses(known)
        self._sites = set(map(site_of, known))
        self.home = home
        self._offered: set[str] = set()
        self._done: set[str] = set()
        self._posts: deque[str] = deque()
        self._archives: deque[str] = deque()
        self._subjects: deque[str] = deque()
        self._others: deque[str] = deque()
        self._misses = 0

    def offer(self, urls: Iterable[str]) -> None:
        for url in map(without_tracking, urls):
            if site_of(url) not in self._sites or len(self._offered) >= _MOST_KNOWN:
                continue
            if (key := key_of(url)) not in self._offered and worth_fetching(url):
                self._offered.add(key)
                queue = self._queue_for(url)
                queue.append(url)
                if queue is self._posts:
                    self._misses = 0

    def mark_fetched(self, url: str) -> None:
        self._done.add(key_of(url))

    def pop(self) -> str | None:
        """A likely post; failing that, the page likeliest to list some."""
        guesses = (self._subjects, self._others) if self._misses < _PATIENCE else ()
        for queue in (self._posts, self._archives, *guesses):
            while queue:
                if key_of(url := queue.popleft()) not in self._done:
                    self.mark_fetched(url)
                    self._misses += 1
                    return url
        return None

    def is_post(self, page: Page) -> bool:
        """Lists and "About" pages share the template, but only a post has one date and one text."""
        if self._addresses.is_list(page.url) or key_of(page.url) == key_of(self.home):
            return False
        extractor = RuleExtractor(page)
        contents, dates = good_rules(self._rules, "content"), good_rules(self._rules, "date")
        counts = ((len(extractor.elements(rule)), rule.unique) for rule in contents)
        count, unique = next((each for each in counts if each[0]), (0, False))
        if (contents and not count) or (unique and count > 1):
            return False
        if dates and not any(map(extractor.value, dates)):
            return False
        titles = filter(None, map(extractor.value, good_rules(self._rules, "title")))
        title = " ".join(words(next(titles, "")))
        named = bool(title) and title in " ".join(words(page.title))
        found = self._addresses.fits(page.url) or bool(contents and dates and named)
        if found:
            self._misses = 0
        return found

    def _queue_for(self, url: str) -> deque[str]:
        if key_of(url) == key_of(self.home):
            return self._archives
        if self._addresses.fits(url):
            return self._posts
        if is_subject_list(url):
            return self._subjects
        return self._archives if is_archive(url) else self._others
