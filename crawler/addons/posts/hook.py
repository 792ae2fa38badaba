"""Reads the posts of a site that has a feed, out of the same budget as its forms."""

from html import escape

from sqlalchemy import Connection

from crawler.addons.posts import store
from crawler.addons.posts.extract.blog import Blog, Training
from crawler.addons.posts.extract.extraction import links_in
from crawler.addons.posts.extract.feeds import feed_links, read_feed
from crawler.addons.posts.extract.model import Feed, Post
from crawler.addons.posts.reading import page_of
from crawler.errors import FetchError
from crawler.net.urls import site_of
from crawler.pages.page import Page
from crawler.pages.parse import parse_page
from crawler.ranking.leads import mention_from
from crawler.ranking.site_classifier import judge_site
from crawler.spiders.hooks import VisitContext

_FEEDS_TRIED = 2  # many sites name another on each page: of its comments, or its category
_FAILURES_IN_A_ROW = 5  # a fetch that the budget refuses counts as a failure


class PostsHook:
    def __init__(self, visit: VisitContext) -> None:
        self._visit = visit
        self._feeds_tried: set[str] = set()
        self._blog: Blog | None = None
        self._blog_id: int | None = None
        self._unsaved: list[Post] = []

    async def read(self, page: Page) -> None:
        """Rules are learned at the first sight of a feed, in time for the crawl's other pages."""
        if self._blog is None and (feed := await self._feed_of(page)):
            await self._learn(feed)
        self._explore(page)

    async def finish(self) -> None:
        """Spend the rest of the site's budget on older posts."""
        failures = 0
        while self._blog and failures < _FAILURES_IN_A_ROW and (url := self._blog.finder.pop()):
            page = await self._page(url)
            failures = 0 if page else failures + 1
            if page:
                self._explore(page)

    def save(self, connection: Connection) -> None:
        if self._blog:
            self._blog_id = self._blog_id or store.store_blog(connection, self._blog)
            for post in self._unsaved:
                store.store_post(connection, self._blog_id, post)
            self._unsaved = []

    async def _feed_of(self, page: Page) -> Feed | None:
        if len(self._feeds_tried) >= _FEEDS_TRIED:
            return None
        url = next(filter(self._is_own, feed_links(page)), None)
        if url is None or url in self._feeds_tried:
            return None
        self._feeds_tried.add(url)
        reply = await self._visit.fetch(url)
        feed = read_feed(reply) if reply else None
        return feed if feed and any(self._is_own(entry.url) for entry in feed.entries) else None

    async def _learn(self, feed: Feed) -> None:
        with self._visit.crawl.catalog.reading() as connection:
            training = Training(feed, store.stored_rules(connection, feed.url))
            known = store.stored_urls(connection, feed.url)
        while url := training.next_url():
            training.take(await self._page(url))
        self._blog = training.finish()
        for url in known:
            self._blog.finder.mark_fetched(url)
        for example in training.examples:
            self._explore(example.page)

    def _explore(self, page: Page) -> None:
        if self._blog is None:
            return
        post = self._blog.explore(page, self._visit.crawl.settings)
        if post is None:
            return
        self._unsaved.append(post)
        if not (page.nofollow or page.noindex) and self._is_on_topic(post):
            for link in links_in(post, page, self._blog.rules):
                self._visit.endorse(mention_from(link), page.url)

    def _is_on_topic(self, post: Post) -> bool:
        """Judged by the post's own words: neither its blog's name nor its sidebar counts."""
        html = f"<title>{escape(post.title or '')}</title><p>{escape(post.content or '')}"
        alone = parse_page("http://post.invalid/", html.encode("utf-8-sig", "replace"))
        return judge_site(alone, self._visit.crawl.topic).on_topic

    async def _page(self, url: str) -> Page | None:
        reply = await self._visit.fetch(url) if self._is_own(url) else None
        try:
            return page_of(reply, self._visit.crawl.settings) if reply else None
        except FetchError as error:
            self._visit.crawl.count_error(url, error)
            return None

    def _is_own(self, url: str) -> bool:
        """A visit keeps the pace of one site, and may fetch from no other."""
        return site_of(url) == self._visit.site.site


hook = PostsHook
