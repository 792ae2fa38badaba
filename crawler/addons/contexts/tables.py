"""The linkbases, and readers' profiles.

Each reader has a linkbase of their own, whose `owner` is the reader's ID and whose groups are the
reader's interests. The shared one is owner 0.
"""

import sqlalchemy as sa

from crawler.catalog.schema import Id, Moment, Text, metadata


def _parent(name: str, table: str, *, primary_key: bool = False) -> sa.Column[int]:
    parent = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, Id, parent, primary_key=primary_key, nullable=False)


groups = sa.Table(
    "context_groups",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("owner", Id, nullable=False),
    sa.Column("size", sa.Integer, nullable=False),
    sa.Column("stamp", Text, nullable=False),  # changes with its links: the trie cache's key
    sa.Column("uses", sa.Integer, nullable=False),
    sa.Column("used_at", Moment, nullable=False),
    sa.Column("expires_at", Moment),
    sa.Column("keywords", sa.JSON, nullable=False),
    sa.Column("vector", sa.JSON, nullable=False),
    sa.Index(None, "owner", "size"),
    sa.Index(None, "expires_at"),
    sqlite_autoincrement=True,
)

# Each group's heaviest terms, to find the few groups that a page is worth comparing with.
group_terms = sa.Table(
    "context_terms",
    metadata,
    sa.Column("owner", Id, primary_key=True),
    sa.Column("term", Text, primary_key=True),
    _parent("group_id", "context_groups", primary_key=True),
    sa.Column("weight", sa.Double, nullable=False),
    sa.Index(None, "group_id"),
    sqlite_with_rowid=False,
)

# Document frequencies in the shared linkbase. The empty term counts the pages themselves.
term_counts = sa.Table(
    "context_term_counts",
    metadata,
    sa.Column("term", Text, primary_key=True),
    sa.Column("pages", sa.Integer, nullable=False),
    sqlite_with_rowid=False,
)

pages = sa.Table(
    "context_pages",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("owner", Id, nullable=False),
    sa.Column("url", Text, nullable=False),
    _parent("group_id", "context_groups"),
    sa.Column("title", Text, nullable=False),
    sa.Column("digest", Text, nullable=False),
    sa.Column("vouches", sa.Boolean, nullable=False),  # a crawl, or its owner, wants it shared
    sa.Column("keywords", sa.JSON, nullable=False),
    sa.Column("vector", sa.JSON, nullable=False),
    sa.UniqueConstraint("url", "owner"),
    sa.Index(None, "group_id"),
)

links = sa.Table(
    "context_links",
    metadata,
    sa.Column("id", Id, primary_key=True),
    _parent("page_id", "context_pages"),
    sa.Column("phrase_key", Text, nullable=False),
    sa.Column("phrase", Text, nullable=False),
    sa.Column("url", Text, nullable=False),
    sa.Column("label", Text, nullable=False),
    sa.Column("words", Text, nullable=False),  # stems of the label and of its page's keywords
    sa.Column("strong", sa.Boolean, nullable=False),
    sa.Column("uses", sa.Integer, nullable=False),
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("expires_at", Moment),
    sa.Index(None, "page_id"),
    sa.Index(None, "phrase_key"),
    sa.Index(None, "expires_at"),
)

readers = sa.Table(
    "readers",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("name", Text, nullable=False, unique=True),
    sa.Column("password_hash", Text),
    sa.Column("invitation_hash", Text),
    sa.Column("invited_at", Moment),
    sa.Column("attempts", sa.Integer, nullable=False),  # to sign in, since the last that worked
    sa.Column("attempted_at", Moment),
    sa.Column("private", sa.Boolean, nullable=False),
    sa.Column("repeat_visits", sa.Integer, nullable=False),
    sa.Column("trail_since", Moment, nullable=False),
    sa.Column("reopened_trail", Id),  # the saved one that the current trail goes on from
    sa.Column("created_at", Moment, nullable=False),
    sqlite_autoincrement=True,
)

sessions = sa.Table(
    "reader_sessions",
    metadata,
    sa.Column("token_hash", Text, primary_key=True),
    _parent("reader_id", "readers"),
    sa.Column("expires_at", Moment, nullable=False),
)

bookmarks = sa.Table(
    "reader_bookmarks",
    metadata,
    _parent("reader_id", "readers", primary_key=True),
    sa.Column("url", Text, primary_key=True),
    sa.Column("title", Text, nullable=False),
    sa.Column("keywords", sa.JSON, nullable=False),
    sa.Column("category", Text, nullable=False),
    sa.Column("private_comment", Text, nullable=False),
    sa.Column("public_comment", Text, nullable=False),
    sa.Column("public", sa.Boolean, nullable=False),
    sa.Column("unread", sa.Boolean, nullable=False),  # imported, and its page not yet asked for
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("page_url", Text, nullable=False, server_default=""),  # `url` without its fragment
    sa.Index(None, "page_url"),
)

opinions = sa.Table(
    "reader_opinions",
    metadata,
    _parent("reader_id", "readers", primary_key=True),
    sa.Column("url", Text, primary_key=True),
    sa.Column("kind", Text, primary_key=True),
    sa.Column("value", sa.Integer, nullable=False),
    sa.Column("private", sa.Boolean, nullable=False),
    sa.Column("at", Moment, nullable=False),
)

visits = sa.Table(
    "reader_visits",
    metadata,
    sa.Column("id", Id, primary_key=True),
    _parent("reader_id", "readers"),
    sa.Column("url", Text, nullable=False),
    sa.Column("title", Text, nullable=False),
    sa.Column("private", sa.Boolean, nullable=False),
    sa.Column("at", Moment, nullable=False),
    sa.Index(None, "reader_id", "id"),
)

trails = sa.Table(
    "reader_trails",
    metadata,
    sa.Column("id", Id, primary_key=True),
    _parent("reader_id", "readers"),
    sa.Column("name", Text, nullable=False),
    sa.Column("steps", sa.JSON, nullable=False),
    sa.Column("saved_at", Moment, nullable=False),
    sa.Index(None, "reader_id"),
)

subscriptions = sa.Table(
    "reader_subscriptions",
    metadata,
    sa.Column("token", Text, primary_key=True),  # in the feed's URL: feed readers cannot sign in
    _parent("group_id", "context_groups"),
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("seen_at", Moment),  # when the reader last opened the interest's page
    sa.Index(None, "group_id"),
)
