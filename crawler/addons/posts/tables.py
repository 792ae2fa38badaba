"""Blogs with their rules, and their posts."""

import sqlalchemy as sa

from crawler.catalog.schema import Id, Moment, Text, metadata

blogs = sa.Table(
    "blogs",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("key", Text, nullable=False, unique=True),  # a digest of the feed's address
    sa.Column("feed_url", Text, nullable=False),
    sa.Column("site", Text, nullable=False),
    sa.Column("title", Text, nullable=False),
    sa.Column("rules", sa.JSON, nullable=False),
    sa.Column("times_learned", sa.Integer, nullable=False),
    sa.Column("learned_at", Moment),
    sa.Column("checked_at", Moment, nullable=False),
    sa.Column("frontier", sa.JSON(none_as_null=True)),  # of a reading that ran out of pages
    sqlite_autoincrement=True,
)

posts = sa.Table(
    "posts",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("key", Text, nullable=False, unique=True),  # a digest of the address
    sa.Column("blog_id", Id, sa.ForeignKey("blogs.id", ondelete="CASCADE"), nullable=False),
    sa.Column("site", Text, nullable=False),
    sa.Column("url", Text, nullable=False),
    sa.Column("title", Text),
    sa.Column("day", Text, nullable=False),  # ISO 8601 or empty: the stores sort NULL differently
    sa.Column("author", Text),
    sa.Column("given_by", sa.JSON, nullable=False),
    sa.Column("last_seen", Moment, nullable=False),
    sa.Column("content", Text),
    sa.Index(None, "blog_id"),
    sa.Index(None, "day", "id"),
    sa.Index(None, "site", "day", "id"),
    sqlite_autoincrement=True,
)

POST_WORDS = "post_words"  # the full-text index, which only its migration spells out
