"""Blogs with their rules, and their posts."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "blogs",
        sa.Column("id", ID, primary_key=True),
        sa.Column("key", sa.Text, nullable=False, unique=True),
        sa.Column("feed_url", sa.Text, nullable=False),
        sa.Column("site", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("rules", sa.JSON, nullable=False),
        sa.Column("times_learned", sa.Integer, nullable=False),
        sa.Column("learned_at", MOMENT),
        sa.Column("checked_at", MOMENT, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "posts",
        sa.Column("id", ID, primary_key=True),
        sa.Column("key", sa.Text, nullable=False, unique=True),
        sa.Column("blog_id", ID, sa.ForeignKey("blogs.id", ondelete="CASCADE"), nullable=False),
        sa.Column("site", sa.Text, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("title", sa.Text),
        sa.Column("day", sa.Text, nullable=False),
        sa.Column("author", sa.Text),
        sa.Column("given_by", sa.JSON, nullable=False),
        sa.Column("last_seen", MOMENT, nullable=False),
        sa.Column("content", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_posts_blog_id", "posts", ["blog_id"])
    op.create_index("ix_posts_day_id", "posts", ["day", "id"])
    op.create_index("ix_posts_site_day_id", "posts", ["site", "day", "id"])
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE post_words USING fts5(facets UNINDEXED, main UNINDEXED, words,"
            " tokenize = \"ascii tokenchars '_'\", detail = none, columnsize = 0)"
        )
    else:
        op.execute(
            "CREATE TABLE post_words (rowid bigint PRIMARY KEY,"
            " facets text NOT NULL, main text NOT NULL, words tsvector NOT NULL)"
        )
        op.execute("CREATE INDEX ix_post_words_words ON post_words USING gin (words)")
