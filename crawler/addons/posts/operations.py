"""Looking at the stored posts and rules."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import asdict
from itertools import islice
from typing import Any

from crawler.addons.posts import store as posts
from crawler.addons.posts.extract.model import GOOD_SCORE, Post, Rule
from crawler.addons.posts.extract.rules import OWN_TEXT
from crawler.addons.posts.store import StoredBlog, StoredPost
from crawler.catalog.conditions import read_words
from crawler.catalog.store import Catalog
from crawler.exports.formats import Format
from crawler.exports.rows import timestamp
from crawler.exports.tabular import render_rows

_COLUMNS = ("id", "site", "url", "title", "date", "author", "content", "given_by", "last_seen")


def search_posts(
    catalog: Catalog, words: str = "", site: str = "", limit: int = 20, offset: int = 0
) -> list[StoredPost]:
    """The closest matches first or, with no words, the newest posts."""
    with closing(_matches(catalog, words, site, offset)) as found:
        return list(islice(found, limit))


def export_posts(catalog: Catalog, chosen: Format, words: str, site: str) -> Iterator[str]:
    read_words(words)  # a bad query is refused now, before a download has begun
    return render_rows(chosen, _COLUMNS, map(stored_post_row, _matches(catalog, words, site)))


def get_post(catalog: Catalog, post_id: int) -> StoredPost:
    with catalog.reading() as connection:
        return posts.get_post(connection, post_id)


def get_blog(catalog: Catalog, blog_id: int) -> StoredBlog:
    with catalog.reading() as connection:
        return posts.get_blog(connection, blog_id)


def list_blogs(
    catalog: Catalog, site: str = "", limit: int | None = None, offset: int = 0
) -> list[StoredBlog]:
    with catalog.reading() as connection:
        return posts.list_blogs(connection, site, limit, offset)


def post_row(post: Post) -> dict[str, Any]:
    return {
        "url": post.url,
        "title": post.title,
        "date": post.date and post.date.isoformat(),
        "author": post.author,
        "content": post.content,
        "given_by": dict(post.given_by),
    }


def stored_post_row(stored: StoredPost) -> dict[str, Any]:
    where = {"id": stored.id, "blog_id": stored.blog_id, "site": stored.site}
    return where | post_row(stored.post) | {"last_seen": timestamp(stored.last_seen)}


def blog_row(blog: StoredBlog) -> dict[str, Any]:
    return asdict(blog) | {
        "learned_at": blog.learned_at and timestamp(blog.learned_at),
        "checked_at": timestamp(blog.checked_at),
        "rules": list(map(rule_row, blog.rules)),
    }


def rule_row(rule: Rule) -> dict[str, Any]:
    return {
        "property": rule.property,
        "kind": rule.kind,
        "selector": rule.selector,
        "reads": _reads(rule),
        "score": rule.score,
        "examples": rule.examples,
        "used": rule.score >= GOOD_SCORE,
    }


def _reads(rule: Rule) -> str:
    """What the rule takes from what it selects, in words."""
    parts = {"": "text", OWN_TEXT: "own text"}
    wholes = {"url": "the address", "json-ld": "value"}
    said = [wholes.get(rule.kind) or parts.get(rule.attribute, f"{rule.attribute} attribute")]
    said += [f"after “{rule.before}”"] * bool(rule.before)
    said += [f"before “{rule.after}”"] * bool(rule.after)
    said += [f"without {', '.join(rule.without)}"] * bool(rule.without)
    said += [{"mdy": "month first", "ymd": "year first"}.get(rule.date_order, "")]
    return ", ".join(filter(None, said))


def _matches(
    catalog: Catalog, words: str, site: str, offset: int = 0
) -> Generator[StoredPost, None, None]:
    with catalog.reading() as connection:
        yield from posts.find_posts(connection, words, site, offset)
