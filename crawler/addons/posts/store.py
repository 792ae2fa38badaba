"""Storing blogs' rules and posts, and finding them again."""

from collections.abc import Sequence
from dataclasses import asdict
from hashlib import blake2b
from typing import Any

import sqlalchemy as sa
from pydantic import Field

from crawler.addons.posts.extract.addresses import key_of
from crawler.addons.posts.extract.blog import Blog, Frontier
from crawler.addons.posts.extract.model import GOOD_SCORE, Kind, Post, Property, Rule, ValueSource
from crawler.addons.posts.extract.rules import OWN_TEXT
from crawler.addons.posts.tables import POST_WORDS, blogs, posts
from crawler.catalog.conditions import site_named
from crawler.catalog.listing import JsonRow, Listing, TextIndex, row_by_id
from crawler.catalog.schema import now
from crawler.catalog.store import Catalog, insert, lock
from crawler.net.urls import site_of
from crawler.rows import Row, Time

_CSV_COLUMNS = ("id", "site", "url", "title", "date", "author", "content", "given_by", "last_seen")
_POSTS_OF_BLOG = sa.select(sa.func.count()).where(posts.c.blog_id == blogs.c.id).scalar_subquery()
_BLOGS = sa.select(blogs, _POSTS_OF_BLOG.label("posts"))


class PostRow(Row):
    id: int
    blog_id: int
    site: str
    url: str
    title: str | None
    date: str | None = Field(json_schema_extra={"format": "date"})
    author: str | None
    content: str | None
    given_by: dict[Property, ValueSource] = Field(description="Where each value came from.")
    last_seen: Time


class RuleRow(Row):
    property: Property
    kind: Kind
    selector: str
    reads: str = Field(description="What is taken from what is selected, in words.")
    score: float
    examples: int = Field(description="The feed's entries that it was scored on.")
    used: bool


class BlogRow(Row):
    id: int
    feed_url: str
    site: str
    title: str
    rules: list[RuleRow]
    times_learned: int
    learned_at: Time | None
    checked_at: Time
    posts: int
    more: bool | None = Field(description="Whether pages wait to be fetched, if that is known.")


def _post_row(row: Any) -> JsonRow:
    return PostRow(**row._mapping, date=row.day or None).row()


POSTS = Listing("post", posts, TextIndex(POST_WORDS), ("day", "id"), _post_row, _CSV_COLUMNS)


def stored_rules(connection: sa.Connection, feed_url: str) -> tuple[Rule, ...]:
    found = connection.scalar(sa.select(blogs.c.rules).where(blogs.c.key == _key(feed_url)))
    return _rules(found or ())


def store_blog(connection: sa.Connection, blog: Blog) -> int:
    feed, moment = blog.feed, now()
    values = {
        "feed_url": feed.url,
        "site": site_of(blog.finder.home),
        "title": feed.title,
        "rules": list(map(asdict, blog.rules)),
        "checked_at": moment,
    } | ({"learned_at": moment} if blog.newly_learned else {})
    times = int(blog.newly_learned)
    statement = insert(connection, blogs).values(key=_key(feed.url), times_learned=times, **values)
    update = values | {"times_learned": blogs.c.times_learned + times}
    upsert = statement.on_conflict_do_update(index_elements=["key"], set_=update)
    return int(connection.execute(upsert.returning(blogs.c.id)).scalar_one())


def store_post(connection: sa.Connection, blog_id: int, post: Post) -> None:
    """A value that this reading lacks stays as it was. A noindex page is not stored."""
    if post.noindex:
        return
    key, site = _key(post.url), site_of(post.url)
    lock(connection, f"posts of {site}")
    old = connection.execute(sa.select(posts).where(posts.c.key == key)).first()
    values: dict[str, Any] = {
        "blog_id": blog_id,
        "site": site,
        "url": post.url,
        "title": post.title or (old and old.title),
        "day": post.date.isoformat() if post.date else old.day if old else "",
        "author": post.author or (old and old.author),
        "content": post.content or (old and old.content),
        "given_by": {**(old.given_by if old else {}), **post.given_by},
        "last_seen": now(),
    }
    write = posts.update().where(posts.c.key == key) if old else posts.insert().values(key=key)
    post_id = connection.execute(write.values(values).returning(posts.c.id)).scalar_one()
    main = f"{values['title'] or ''} {values['author'] or ''}"
    POSTS.index.write(connection, post_id, site, main, values["content"] or "")


def stored_urls(connection: sa.Connection, feed_url: str) -> Sequence[str]:
    """The oldest first."""
    chosen = sa.select(posts.c.url).join(blogs).where(blogs.c.key == _key(feed_url))
    return connection.scalars(chosen.order_by(posts.c.day == "", posts.c.day)).all()


def stored_frontier(connection: sa.Connection, blog_id: int) -> Frontier | None:
    """None if no reading has said where it ended, as a crawl's does not."""
    stored = connection.scalar(sa.select(blogs.c.frontier).where(blogs.c.id == blog_id))
    return None if stored is None else Frontier(**stored)


def store_frontier(connection: sa.Connection, blog_id: int, frontier: Frontier) -> None:
    connection.execute(blogs.update().where(blogs.c.id == blog_id), {"frontier": asdict(frontier)})


def list_blogs(
    catalog: Catalog, site: str = "", limit: int | None = None, offset: int = 0
) -> list[BlogRow]:
    chosen = _BLOGS.order_by(blogs.c.site, blogs.c.id).limit(limit).offset(offset)
    if name := site_named(site.strip()):
        chosen = chosen.where(blogs.c.site == name)
    with catalog.reading() as connection:
        return list(map(_blog, connection.execute(chosen)))


def get_blog(catalog: Catalog, blog_id: int) -> BlogRow:
    return _blog(row_by_id(catalog, _BLOGS, blog_id, "blog"))


def _blog(row: Any) -> BlogRow:
    rules = [RuleRow.of(r, reads=_reads(r), used=r.score >= GOOD_SCORE) for r in _rules(row.rules)]
    return BlogRow(
        **row._asdict() | {"rules": rules, "more": row.frontier and bool(row.frontier["waiting"])}
    )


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


def _rules(stored: Sequence[Any]) -> tuple[Rule, ...]:
    return tuple(Rule(**each | {"without": tuple(each["without"])}) for each in stored)


def _key(url: str) -> str:
    """A digest, because PostgreSQL cannot index a long address."""
    return blake2b(key_of(url).encode(errors="replace"), digest_size=16).hexdigest()
