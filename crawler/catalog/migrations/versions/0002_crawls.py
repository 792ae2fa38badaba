"""Crawls, their frontier, and what they learn."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "crawls",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("topic", sa.Text, nullable=False),
        sa.Column("topic_text", sa.Text, nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("seed_sites", sa.JSON(), nullable=False),
        sa.Column("queued", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("pages", sa.BigInteger(), nullable=False),
        sa.Column("granted", sa.BigInteger(), nullable=False),
        sa.Column("searches", sa.JSON(), nullable=False),
        sa.Column("agreed_attributes", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "crawl_errors",
        sa.Column("crawl_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("example", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["crawl_id"], ["crawls.id"]),
        sa.PrimaryKeyConstraint("crawl_id", "kind"),
    )
    op.create_table(
        "crawl_sites",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("crawl_id", sa.Integer(), nullable=False),
        sa.Column("site", sa.Text, nullable=False),
        sa.Column("domain", sa.Text, nullable=False),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("urls", sa.JSON(), nullable=False),
        sa.Column("fallback_url", sa.Text, nullable=True),
        sa.Column("via", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.Column("why", sa.Text, nullable=False),
        sa.Column("on_topic", sa.Boolean(), nullable=True),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("terms", sa.JSON(), nullable=False),
        sa.Column("present", sa.JSON(), nullable=False),
        sa.Column("not_before", sa.Float(), nullable=False),
        sa.Column("pages", sa.Integer(), nullable=False),
        sa.Column("answered", sa.Integer(), nullable=False),
        sa.Column("granted", sa.Integer(), nullable=False),
        sa.Column("forms_read", sa.Integer(), nullable=False),
        sa.Column("searchable", sa.Integer(), nullable=False),
        sa.Column("forms", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["crawl_id"], ["crawls.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_crawl_sites_domain", "crawl_sites", ["crawl_id", "domain"])
    op.create_index(
        "ix_crawl_sites_rank",
        "crawl_sites",
        ["crawl_id", "state", sa.literal_column("score DESC"), "id"],
    )
    op.create_index("ix_crawl_sites_site", "crawl_sites", ["crawl_id", "site"], unique=True)
    op.create_table(
        "site_mentions",
        sa.Column("site_id", sa.Integer(), nullable=False),
        sa.Column("by_site_id", sa.Integer(), nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("around", sa.Text, nullable=False),
        sa.Column("nofollow", sa.Boolean(), nullable=False),
        sa.Column("by_deep_site", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["site_id"], ["crawl_sites.id"]),
        sa.PrimaryKeyConstraint("site_id", "by_site_id"),
    )
    op.create_index("ix_site_mentions_by", "site_mentions", ["by_site_id"])
    op.create_table(
        "leads",
        sa.Column("site_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("lead", sa.Text, nullable=False),
        sa.Column("turn", sa.Integer(), nullable=True),
        sa.Column("outcome", sa.Text, nullable=True),
        sa.Column("status", sa.Integer(), nullable=True),
        sa.Column("signature", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("site_id", "key"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "crawl_finds",
        sa.Column("site_id", sa.Integer(), nullable=False),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("crawl_id", sa.Integer(), nullable=False),
        sa.Column("form_id", ID, nullable=False),
        sa.Column("is_new", sa.Boolean(), nullable=False),
        sa.Column("at_page", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["crawl_id"], ["crawls.id"]),
        sa.ForeignKeyConstraint(["site_id"], ["crawl_sites.id"]),
        sa.PrimaryKeyConstraint("site_id", "fingerprint"),
    )
    op.create_index("ix_crawl_finds_crawl_id", "crawl_finds", ["crawl_id"])
    op.create_table(
        "lessons",
        sa.Column("topic", sa.Text, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("states", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("topic"),
    )
