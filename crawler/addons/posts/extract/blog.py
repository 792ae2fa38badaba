"""Reading one blog: which page to fetch next, and the posts that it gives.

Posts that the feed no longer lists are found by way of archives and neighbouring posts.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from crawler.addons.posts.extract import addresses
from crawler.addons.posts.extract.extraction import extract_post
from crawler.addons.posts.extract.induction import broken_properties, good_rules, learn_rules
from crawler.addons.posts.extract.model import (
    PROPERTIES,
    Feed,
    Post,
    Property,
    Rule,
    TrainingExample,
)
from crawler.addons.posts.extract.rules import RuleExtractor
from crawler.addons.posts.extract.text import words
from crawler.net.urls import origin_of, site_of
from crawler.pages.links import LinkMemo, read_links
from crawler.pages.page import Page
from crawler.ranking.leads import worth_fetching
from crawler.settings import Settings

EXAMPLES = 8  # entries to learn from
_CHECKS = 2  # entries to try stored rules on
_SPARE = 4  # entries whose pages may fail before learning gives up
_MOST_KNOWN = 100_000
_MOST_KEPT = 10_000  # addresses, in each half of a frontier
_PATIENCE = 15  # stop guessing after so many pages in a row that give no post


@dataclass(frozen=True)
class Frontier:
    """Where a reading ran out of pages. It is empty after one that came to the end."""

    waiting: Sequence[str] = ()
    fetched: Sequence[str] = ()  # pages other than posts, which the next reading passes over


class Training:
    """Gathers examples until the stored rules pass their check, or new ones can be learned."""

    def __init__(self, feed: Feed, stored: Sequence[Rule] = ()) -> None:
        self.feed = feed
        self.examples: list[TrainingExample] = []
        self.broken: list[Property] = []  # whose stored rules failed
        self._stored = stored
        self._waiting = deque(feed.entries[: EXAMPLES + _SPARE])
        # Rules learned from under four posts are learned again once the feed has more.
        enough = max((rule.examples for rule in stored), default=0) >= min(len(feed.entries), 4)
        self._trusted = enough and _any_good(stored, *PROPERTIES)

    def next_url(self) -> str | None:
        wanted = _CHECKS if self._trusted else EXAMPLES
        return self._waiting[0].url if self._waiting and len(self.examples) < wanted else None

    def take(self, page: Page | None) -> None:
        """The page at `next_url`, or None if it could not be had."""
        entry = self._waiting.popleft()
        # Entries that all lead to one page, such as a sign-in page, are useless as examples.
        if page and all(page.url != example.page.url for example in self.examples):
            self.examples.append(TrainingExample(entry, page))
        if self._trusted and self.examples and self.next_url() is None:
            self.broken = broken_properties(self._stored, self.examples)
            self._trusted = not self.broken

    def finish(self, *, generic: bool = True) -> "Blog":
        learned = () if self._trusted else learn_rules(self.examples)
        # Keep the stored rules over poor new ones: the site may be down, and serving one notice.
        learns = bool(learned) and (not self._stored or _any_good(learned, "title", "content"))
        rules = learned if learns else self._stored
        return Blog(self.feed, rules, self.examples, newly_learned=learns, generic=generic)


class Blog:
    def __init__(
        self,
        feed: Feed,
        rules: Sequence[Rule],
        examples: Sequence[TrainingExample],
        *,
        newly_learned: bool,
        generic: bool,
    ) -> None:
        self.feed, self.rules, self.newly_learned = feed, tuple(rules), newly_learned
        self._generic = generic
        self._entries = {addresses.key_of(entry.url): entry for entry in feed.entries}
        self._entries |= {addresses.key_of(example.page.url): example.entry for example in examples}
        self._memo = LinkMemo()
        self._read: set[object] = set()
        listed = [entry.url for entry in feed.entries]
        known = [example.page.url for example in examples] or listed
        # A feed that a third party serves, or that was built elsewhere, may name the wrong home.
        home = feed.home
        if known and site_of(home) not in map(site_of, known):
            home = f"{origin_of(known[0])}/"
        self.finder = PostFinder(home, known, rules)
        self.finder.offer([*listed, home])
        for example in examples:
            self.finder.mark_fetched(example.entry.url)

    def skip(self, urls: Iterable[str]) -> None:
        """Neither fetch nor return the posts at these addresses."""
        for url in urls:
            self.finder.mark_fetched(url)
            self._read.add(addresses.key_of(url))

    def post_on(self, page: Page) -> Post:
        entry = self._entries.get(addresses.key_of(page.url))
        return extract_post(page, self.rules, entry, self.feed.sole_author, generic=self._generic)

    def explore(self, page: Page, settings: Settings) -> Post | None:
        """Queue a page's links. Returns its post, if it has one that was not read before."""
        key = addresses.key_of(page.url)
        self.finder.mark_fetched(page.url)
        if not (page.nofollow and settings.skip_nofollow):
            links = read_links(page, None if settings.skip_nofollow else self._memo)
            self.finder.offer(k.url for k in links if not (settings.skip_nofollow and k.nofollow))
        if key in self._read or not (key in self._entries or self.finder.is_post(page)):
            return None
        post = self.post_on(page)
        likeness = hash((post.title, post.date, post.content))
        is_copy = likeness in self._read
        self._read |= {key, likeness}
        return None if is_copy else post


def _any_good(rules: Sequence[Rule], *wanted: Property) -> bool:
    return any(good_rules(rules, name) for name in wanted)


class PostFinder:
    """`known` are the addresses of some of the blog's posts, which show what the rest look like."""

    def __init__(self, home: str, known: Sequence[str], rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._addresses = addresses.PostAddresses(known)
        self._sites = set(map(site_of, known))
        self.home = home
        self._offered: set[str] = set()
        self._done: set[str] = set()
        self._posts: deque[str] = deque()
        self._archives: deque[str] = deque()
        self._subjects: deque[str] = deque()
        self._others: deque[str] = deque()
        self._misses = 0
        self._popped: list[str] = []

    def offer(self, urls: Iterable[str]) -> None:
        for url in map(addresses.without_tracking, urls):
            if site_of(url) not in self._sites or len(self._offered) >= _MOST_KNOWN:
                continue
            if (key := addresses.key_of(url)) not in self._offered and worth_fetching(url):
                self._offered.add(key)
                queue = self._queue_for(url)
                queue.append(url)
                if queue is self._posts:
                    self._misses = 0

    def mark_fetched(self, url: str) -> None:
        self._done.add(addresses.key_of(url))

    def pop(self) -> str | None:
        """A likely post; failing that, the page likeliest to list some."""
        guesses = (self._subjects, self._others) if self._misses < _PATIENCE else ()
        for queue in (self._posts, self._archives, *guesses):
            while queue:
                if addresses.key_of(url := queue.popleft()) not in self._done:
                    self.mark_fetched(url)
                    self._misses += 1
                    self._popped.append(url)
                    return url
        return None

    def put_back(self, url: str) -> None:
        """Have a page popped next, though it counts as fetched."""
        self._done.discard(addresses.key_of(url))
        self._posts.appendleft(url)

    def frontier(self) -> Frontier:
        queues = (*self._posts, *self._archives, *self._subjects, *self._others)
        waiting = [url for url in queues if addresses.key_of(url) not in self._done]
        fetched = (url for url in self._popped if addresses.key_of(url) in self._done)
        lists = [url for url in dict.fromkeys(fetched) if not self._addresses.fits(url)]
        return Frontier(waiting[:_MOST_KEPT], lists[-_MOST_KEPT:])

    def go_on_from(self, frontier: Frontier) -> None:
        """The home page is fetched again, for what is new."""
        home = addresses.key_of(self.home)
        self._popped += (url for url in frontier.fetched if addresses.key_of(url) != home)
        self._done.update(map(addresses.key_of, self._popped))
        self.offer(frontier.waiting)

    def is_post(self, page: Page) -> bool:
        """Lists and "About" pages share the template, but only a post has one date and one text."""
        if self._addresses.is_list(page.url) or addresses.key_of(page.url) == addresses.key_of(
            self.home
        ):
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
        if addresses.key_of(url) == addresses.key_of(self.home):
            return self._archives
        if self._addresses.fits(url):
            return self._posts
        if addresses.is_subject_list(url):
            return self._subjects
        return self._archives if addresses.is_archive(url) else self._others
