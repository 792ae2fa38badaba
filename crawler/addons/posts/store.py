"""Storing blogs' rules and posts, and finding them again."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import date, datetime
from hashlib import blake2b
from itertools import islice
from typing import Any

import sqlalchemy as sa

from crawler.addons.posts.extract.addresses import key_of
from crawler.addons.posts.extract.blog import Blog
from crawler.addons.posts.extract.model import Post, Rule
from crawler.addons.posts.tables import POST_WORDS, blogs, posts
from crawler.catalog.conditions import site_named
from crawler.catalog.schema import MAX_ID, now
from crawler.catalog.store import insert, lock
from crawler.catalog.text_search import TextIndex
from crawler.errors import NotFoundError
from crawler.net.urls import site_of

_INDEX = TextIndex(POST_WORDS)
_BATCH = 100  # whole posts in memory at a time


@dataclass(frozen=True)
class StoredBlog:
    id: int
    feed_url: str
    site: str
    title: str
    rules: tuple[Rule, ...]
    times_learned: int
    learned_at: datetime | None
    checked_at: datetime
    posts: int


@dataclass(frozen=True)
class StoredPost:
    id: int
    blog_id: int
    site: str
    last_seen: datetime
    post: Post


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
    _INDEX.write(connection, post_id, site, main, values["content"] or "")


def stored_urls(connection: sa.Connection, feed_url: str) -> Sequence[str]:
    chosen = sa.select(posts.c.url).join(blogs).where(blogs.c.key == _key(feed_url))
    return connection.scalars(chosen).all()


def list_blogs(
    connection: sa.Connection, site: str = "", limit: int | None = None, offset: int = 0
) -> list[StoredBlog]:
    name = site_named(site.strip())
    chosen = _blogs().where(blogs.c.site == name) if name else _blogs()
    rows = connection.execute(chosen.order_by(blogs.c.site, blogs.c.id).limit(limit).offset(offset))
    return list(map(_blog, rows))


def get_blog(connection: sa.Connection, blog_id: int) -> StoredBlog:
    return _blog(_one(connection, _blogs(), blogs, blog_id, "blog"))


def get_post(connection: sa.Connection, post_id: int) -> StoredPost:
    return _post(_one(connection, sa.select(posts), posts, post_id, "post"))


def find_posts(
    connection: sa.Connection, words: str = "", site: str = "", offset: int = 0
) -> Iterator[StoredPost]:
    """In flat memory: the closest matches first or, with no words, the newest posts."""
    ids = _INDEX.find(connection, words, site) if words.strip() else _newest(connection, site)
    ids = islice(ids, offset, None)
    while batch := list(islice(ids, _BATCH)):
        rows = {r.id: r for r in connection.execute(sa.select(posts).where(posts.c.id.in_(batch)))}
        yield from (_post(rows[each]) for each in batch if each in rows)


def _newest(connection: sa.Connection, site: str) -> Iterator[int]:
    order = (posts.c.day, posts.c.id)
    chosen = sa.select(*order).order_by(*map(sa.desc, order)).limit(10 * _BATCH)
    if name := site_named(site.strip()):
        chosen = chosen.where(posts.c.site == name)
    rows = connection.execute(chosen).all()
    while rows:
        yield from (row.id for row in rows)
        rows = connection.execute(chosen.where(sa.tuple_(*order) < tuple(rows[-1]))).all()


def _one(connection: sa.Connection, rows: Any, table: sa.Table, row_id: int, noun: str) -> Any:
    if 0 < row_id <= MAX_ID and (
        row := connection.execute(rows.where(table.c.id == row_id)).first()
    ):
        return row
    raise NotFoundError(f"There is no {noun} {row_id}.")


def _blogs() -> Any:
    count = sa.select(sa.func.count()).where(posts.c.blog_id == blogs.c.id).scalar_subquery()
    return sa.select(blogs, count.label("posts"))


def _blog(row: Any) -> StoredBlog:
    learning = (row.times_learned, row.learned_at, row.checked_at)
    return StoredBlog(
        row.id, row.feed_url, row.site, row.title, _rules(row.rules), *learning, row.posts
    )


def _post(row: Any) -> StoredPost:
    day = date.fromisoformat(row.day) if row.day else None
    post = Post(row.url, row.title, day, row.author, row.content, row.given_by)
    return StoredPost(row.id, row.blog_id, row.site, row.last_seen, post)


def _rules(stored: Sequence[Any]) -> tuple[Rule, ...]:
    return tuple(Rule(**each | {"without": tuple(each["without"])}) for each in stored)


def _key(url: str) -> str:
    """PostgreSQL cannot index a long address."""
    return blake2b(key_of(url).encode(errors="replace"), digest_size=16).hexdigest()
