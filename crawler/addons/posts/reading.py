"""Reading a blog: find its feed, learn or check its rules, and apply them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from crawler.addons.posts import store
from crawler.addons.posts.extract.addresses import key_of
from crawler.addons.posts.extract.blog import Frontier, Training
from crawler.addons.posts.extract.feeds import feed_links, read_feed
from crawler.addons.posts.extract.model import Feed, Post
from crawler.addons.posts.extract.vocabulary import vocabulary
from crawler.catalog.store import Catalog
from crawler.errors import FetchError, InputError
from crawler.net.client import Client
from crawler.net.messages import Reply, status_error
from crawler.net.urls import origin_of, resolve
from crawler.operations.page_loader import fetch_seed, parse_reply
from crawler.pages.page import Page
from crawler.seeding.seed_lists import Seed
from crawler.seeding.sitemaps import max_sitemap_bytes, read_sitemap
from crawler.settings import Settings

_FEEDS_TRIED = 3
_SITEMAP_FILES = 4
_FAILURES_IN_A_ROW = 8


def page_of(reply: Reply, settings: Settings) -> Page:
    """Only a 200 can be a post: a bot check that answers 202 must not replace a stored one."""
    if reply.status != 200:
        raise status_error(reply)
    return parse_reply(reply, settings)


class BlogReading:
    """The constructor fetches the feed and learns the rules. With no catalog, nothing is stored.

    `max_site_pages` limits the pages fetched, not counting those that the user names.
    """

    def __init__(
        self,
        settings: Settings,
        source: Seed,
        catalog: Catalog | None,
        *,
        generic: bool = True,
        on_failure: Callable[[FetchError], None] = lambda _: None,
    ) -> None:
        self._settings, self._catalog, self._on_failure = settings, catalog, on_failure
        self._client = Client(settings)
        self.pages = 0
        self.out_of_budget = False
        self._failures = 0
        self._to_retry: list[str] = []
        feed = self._find_feed(source)
        if catalog:
            with catalog.reading() as connection:
                self.training = Training(feed, store.stored_rules(connection, feed.url))
        else:
            self.training = Training(feed)
        while (url := self.training.next_url()) and self._spend():
            self.training.take(self._page(Seed(url)))
        self.blog = self.training.finish(generic=generic)
        self.blog_id = 0
        if catalog:
            with catalog.writing() as connection:
                self.blog_id = store.store_blog(connection, self.blog)

    def posts_at(self, addresses: Sequence[Seed]) -> Iterator[Post]:
        """Each post keeps the address that it was asked for by, wherever that redirects."""
        had = {key_of(example.entry.url): example.page for example in self.training.examples}
        for address in dict.fromkeys(addresses):
            if page := had.get(key_of(address.url)) or self._page(address):
                post = self._stored(self.blog.post_on(page))
                yield post if address.fallback_url else replace(post, url=address.url)

    def all_posts(self, *, only_new: bool = False) -> Iterator[Post]:
        """Those in the feed, and then those that it no longer lists."""
        if only_new and self._catalog:
            self._go_on(self._catalog)
        for page in self._pages():
            if post := self.blog.explore(page, self._settings):
                yield self._stored(post)
        if self._catalog:
            for url in self._to_retry:
                self.blog.finder.put_back(url)
            stopped = self.out_of_budget or self._to_retry
            frontier = self.blog.finder.frontier() if stopped else Frontier()
            with self._catalog.writing() as connection:
                store.store_frontier(connection, self.blog_id, frontier)

    def _go_on(self, catalog: Catalog) -> None:
        with catalog.reading() as connection:
            known = store.stored_urls(connection, self.blog.feed.url)
            frontier = store.stored_frontier(connection, self.blog_id)
        self.blog.skip(known)
        if frontier:
            self.blog.finder.go_on_from(frontier)
        elif known:  # its link to the post before may be the only way on
            self.blog.finder.put_back(known[0])

    def _pages(self) -> Iterator[Page]:
        yield from (example.page for example in self.training.examples)
        if self.training.examples and self.pages < self._settings.max_site_pages:
            self._read_sitemaps()
        while self._failures < _FAILURES_IN_A_ROW and (url := self.blog.finder.pop()):
            if not self._spend():
                self.blog.finder.put_back(url)
                return
            if page := self._page(Seed(url)):
                yield page

    def _spend(self) -> bool:
        self.out_of_budget = self.pages >= self._settings.max_site_pages
        self.pages += not self.out_of_budget
        return not self.out_of_budget

    def _stored(self, post: Post) -> Post:
        if self._catalog:
            with self._catalog.writing() as connection:
                store.store_post(connection, self.blog_id, post)
        return post

    def _page(self, address: Seed) -> Page | None:
        try:
            page = page_of(fetch_seed(address, self._client.get), self._settings)
        except FetchError as error:
            is_silent = error.kind in ("timeout", "connection", "busy")
            self._failures += is_silent
            if is_silent or error.kind.startswith(("http-5", "http-429")):
                self._to_retry.append(address.url)
            self._on_failure(error)
            return None
        self._failures = 0
        return page

    def _find_feed(self, source: Seed) -> Feed:
        reply = fetch_seed(source, self._client.get)
        if feed := read_feed(reply):
            return feed
        try:
            page = page_of(reply, self._settings)
        except FetchError as error:
            if error.kind == "not-html":
                raise InputError(f"{reply.url} is neither a feed nor a web page.") from None
            raise
        named = feed_links(page)[:_FEEDS_TRIED]
        usual = (resolve(name, page.url) for name in vocabulary().usual_feeds)
        for url in named or filter(None, usual):
            try:
                if feed := read_feed(self._client.get(url)):
                    return feed
            except FetchError as error:
                self._on_failure(error)
        if named:
            raise FetchError("no-feed", f"{page.url} names a feed that cannot be read: {named[0]}")
        raise InputError(f"{page.url} is no RSS or Atom feed, and names none.")

    def _read_sitemaps(self) -> None:
        home = self.blog.finder.home
        with suppress(FetchError):  # the archives lead to the same posts, only more slowly
            named = self._client.robots(home).sitemaps or ["/sitemap.xml"]
            wanted = [url for name in named if (url := resolve(name, origin_of(home)))]
            for _ in range(_SITEMAP_FILES):
                if wanted:
                    reply = self._client.get_large(wanted.pop(0), max_sitemap_bytes(self._settings))
                    sitemap = read_sitemap(reply.body, reply.url, self._settings)
                    self.blog.finder.offer(sitemap.pages)
                    wanted += sorted(sitemap.sitemaps, key=lambda url: "post" not in url)
