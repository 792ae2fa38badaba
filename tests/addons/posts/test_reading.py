import csv
import io
import json
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from email.utils import format_datetime

import pytest

from crawler.addons.posts.reading import BlogReading
from crawler.addons.posts.store import POSTS, list_blogs, stored_rules
from crawler.errors import FetchError, InputError, NotFoundError, RefusedError
from crawler.exports.tabular import render_rows, row_format
from crawler.seeding.seed_lists import parse_seed
from crawler.settings import Settings
from tests.support.blogs import (
    FEED_LINK,
    REDESIGN,
    blog,
    retold,
    rss,
    stories,
    story_page,
    values_in,
    values_of,
)
from tests.support.web import Answer, redirect


def read(url, catalog=None, *addresses, only_new=False, **flags):
    settings = Settings.load(**{"delay": 0, "allow_private": True} | flags)
    reading = BlogReading(settings, parse_seed(url), catalog, generic=False)
    if addresses:
        return reading, list(reading.posts_at(list(map(parse_seed, addresses))))
    return reading, list(reading.all_posts(only_new=only_new))


def titles(found):
    return [each["title"] for each in found]


def test_from_a_home_page_every_post_is_found_and_nothing_else(serve):
    web = serve(blog())
    _, found = read(web.url)
    assert [values_of(post) for post in found] == [story.values for story in stories()]
    assert [url for url in set(web.fetched) if web.fetched.count(url) > 1] == ["/"]


def test_a_sitemap_leads_to_posts_that_nothing_links_to(serve):
    old = stories()[-1]
    listed = f"<urlset><url><loc>{old.path}</loc></url></urlset>"
    _, found = read(serve(blog() | {"/page/2/": "Empty", "/sitemap.xml": listed}).url)
    assert old.title in [post.title for post in found]


def test_a_feed_that_no_page_names_is_looked_for(serve):
    pages = blog()
    web = serve(pages | {"/": pages["/"].replace(FEED_LINK, "")})
    assert read(web.url)[0].blog.feed.url == f"{web.url}/feed.xml"


def test_the_budget_holds_and_the_next_run_goes_on(serve, catalog):
    web = serve(blog())
    first, some = read(f"{web.url}/feed.xml", catalog, max_site_pages=9)
    assert first.out_of_budget
    assert len(set(web.fetched) - {"/feed.xml", "/sitemap.xml"}) == 9
    _, rest = read(f"{web.url}/feed.xml", catalog, only_new=True)
    assert [post.title for post in some + rest] == [story.title for story in stories()]


def test_rules_are_kept_until_a_redesign_breaks_them(serve, catalog):
    web, old = serve(blog()), stories()[9]
    read(web.url, catalog, web.url + old.path)
    web.hits.clear()
    again, _ = read(f"{web.url}/feed.xml", catalog, web.url + old.path)
    assert not again.blog.newly_learned
    assert len(web.fetched) == 4  # the feed, two checks and the post
    web.pages = blog(theme=REDESIGN)
    after, (post,) = read(web.url, catalog, web.url + old.path)
    assert "content" in after.training.broken
    assert values_of(post) == old.values
    (stored,) = list_blogs(catalog)
    assert (stored.times_learned, stored.posts) == (2, 1)
    with catalog.reading() as connection:
        assert stored_rules(connection, stored.feed_url) == after.blog.rules


def test_rules_and_values_outlast_a_bad_day(serve, catalog):
    web, old = serve(blog()), stories()[9]
    first, _ = read(web.url, catalog, web.url + old.path)
    web.pages = {"/feed.xml": web.pages["/feed.xml"], "*": "<p>Back soon.</p>"}
    read(f"{web.url}/feed.xml", catalog, web.url + old.path)
    with catalog.reading() as connection:
        assert stored_rules(connection, first.blog.feed.url) == first.blog.rules
    assert values_in(POSTS.search(catalog)[0]) == old.values


def test_a_post_that_fails_costs_only_itself(serve):
    story = stories()[8]
    rules = Answer("User-agent: *\nDisallow: /private", headers={"Content-Type": "text/plain"})
    web = serve(blog() | {"/old": redirect(story.path), "/robots.txt": rules})
    _, found = read(web.url, None, *(f"{web.url}/{name}" for name in ("gone", "private", "old")))
    assert [(post.url, post.title) for post in found] == [(f"{web.url}/old", story.title)]
    assert "/private" not in web.fetched


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        ("<p>A shop", InputError, "names none"),
        (Answer("{}", headers={"Content-Type": "application/json"}), InputError, "neither"),
        (FEED_LINK, FetchError, "cannot be read"),
        (Answer(status=500), FetchError, "500"),
    ],
)
def test_no_feed(serve, answer, error, message):
    with pytest.raises(error, match=message):
        read(serve({"/": answer}).url)


def test_a_private_address_is_refused(serve):
    web = serve(blog())
    with pytest.raises(RefusedError):
        read(web.url, allow_private=False)
    assert not web.hits


def test_search(serve, catalog):
    told = retold(stories(), 1, paragraphs=("We saw no toads at the 図書館.",))
    hidden = story_page(told[11]).replace(
        "<title>", '<meta name="robots" content="noindex"><title>'
    )
    web = serve(blog(told) | {told[11].path: hidden})
    read(web.url, catalog)
    read(web.url, catalog)
    assert titles(POSTS.search(catalog)) == [story.title for story in told[:11]]
    assert titles(POSTS.search(catalog, limit=1, offset=2)) == [told[2].title]
    assert titles(POSTS.search(catalog, "TOAD")) == [told[9].title, told[1].title]
    assert titles(POSTS.search(catalog, "図書館", web.url)) == [told[1].title]
    assert len(POSTS.search(catalog, "nunez")) == 3
    assert POSTS.search(catalog, "toad", "other.test") == []
    assert POSTS.search(catalog, '" * (\x00') == []
    with pytest.raises(NotFoundError):
        POSTS.get(catalog, 2**70)


def test_exports(serve, catalog):
    told = [replace(stories()[0], title="=1+1"), *stories()[1:]]
    read(serve(blog(told)).url, catalog)

    def exported(name):
        rows = POSTS.matches(catalog, "otters", "")
        return "".join(render_rows(row_format(name), POSTS.csv_columns, rows))

    assert json.loads(exported("jsonl"))["title"] == "=1+1"
    (row,) = csv.DictReader(io.StringIO(exported("CSV")))
    assert (row["title"], row["date"]) == ("'=1+1", "2024-11-23")
    assert row["given_by"] == "title: feed, date: feed, author: feed, content: rule"
    with pytest.raises(InputError, match="jsonl, csv"):
        row_format("openapi")


@pytest.mark.parametrize(
    "shown",
    [
        '<meta property="article:published_time" content="{utc}"><p class="when">{day:%B %d, %Y}',
        '<time datetime="{day}T21:30:00-05:00">In the evening</time>',
    ],
    ids=["in words", "with its zone"],
)
def test_an_evening_post_has_the_blogs_own_day_though_the_feed_is_in_utc(serve, shown):
    told, theme = stories(), '<h1>{title}</h1>SHOWN<div class="entry-content">{body}</div>'
    pages, feed = blog(told), rss(told[:5])
    for story in told:
        utc = datetime.combine(story.day + timedelta(1), time(2, 30), UTC)
        stamp = shown.format(utc=utc.isoformat(), day=story.day)
        pages[story.path] = story_page(story, theme.replace("SHOWN", stamp))
        feed = feed.replace(f"{story.day:%a, %d %b %Y} 00:30:00 +0900", format_datetime(utc))
    web = serve(pages | {"/feed.xml": feed})
    reading = BlogReading(
        Settings(delay=0, allow_private=True), parse_seed(f"{web.url}/feed.xml"), None
    )
    days = {post.title: post.date for post in reading.all_posts()}
    assert days == {story.title: story.day for story in told}
