"""The linkbases, and readers' profiles."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "context_groups",
        sa.Column("id", ID, nullable=False),
        sa.Column("owner", ID, nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.Column("uses", sa.Integer(), nullable=False),
        sa.Column("used_at", MOMENT, nullable=False),
        sa.Column("expires_at", MOMENT, nullable=True),
        sa.Column("keywords", sa.JSON(), nullable=False),
        sa.Column("vector", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_context_groups_expires_at", "context_groups", ["expires_at"])
    op.create_index("ix_context_groups_owner_size", "context_groups", ["owner", "size"])
    op.create_table(
        "context_terms",
        sa.Column("owner", ID, nullable=False),
        sa.Column("term", sa.Text, nullable=False),
        sa.Column("group_id", ID, nullable=False),
        sa.Column("weight", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["group_id"], ["context_groups.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("owner", "term", "group_id"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_context_terms_group_id", "context_terms", ["group_id"])
    op.create_table(
        "context_term_counts",
        sa.Column("term", sa.Text, nullable=False),
        sa.Column("pages", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("term"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "context_pages",
        sa.Column("id", ID, nullable=False),
        sa.Column("owner", ID, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("group_id", ID, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("vouches", sa.Boolean(), nullable=False),
        sa.Column("keywords", sa.JSON(), nullable=False),
        sa.Column("vector", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["group_id"], ["context_groups.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("url", "owner"),
    )
    op.create_index("ix_context_pages_group_id", "context_pages", ["group_id"])
    op.create_table(
        "context_links",
        sa.Column("id", ID, nullable=False),
        sa.Column("page_id", ID, nullable=False),
        sa.Column("phrase_key", sa.Text, nullable=False),
        sa.Column("phrase", sa.Text, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("words", sa.Text, nullable=False),
        sa.Column("strong", sa.Boolean(), nullable=False),
        sa.Column("uses", sa.Integer(), nullable=False),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("expires_at", MOMENT, nullable=True),
        sa.ForeignKeyConstraint(["page_id"], ["context_pages.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_context_links_expires_at", "context_links", ["expires_at"])
    op.create_index("ix_context_links_page_id", "context_links", ["page_id"])
    op.create_index("ix_context_links_phrase_key", "context_links", ["phrase_key"])
    op.create_table(
        "readers",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("password_hash", sa.Text, nullable=True),
        sa.Column("invitation_hash", sa.Text, nullable=True),
        sa.Column("invited_at", MOMENT, nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("attempted_at", MOMENT, nullable=True),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("repeat_visits", sa.Integer(), nullable=False),
        sa.Column("trail_since", MOMENT, nullable=False),
        sa.Column("reopened_trail", ID, nullable=True),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "reader_sessions",
        sa.Column("token_hash", sa.Text, nullable=False),
        sa.Column("reader_id", ID, nullable=False),
        sa.Column("expires_at", MOMENT, nullable=False),
        sa.ForeignKeyConstraint(["reader_id"], ["readers.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("token_hash"),
    )
    op.create_table(
        "reader_bookmarks",
        sa.Column("reader_id", ID, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("keywords", sa.JSON(), nullable=False),
        sa.Column("category", sa.Text, nullable=False),
        sa.Column("private_comment", sa.Text, nullable=False),
        sa.Column("public_comment", sa.Text, nullable=False),
        sa.Column("public", sa.Boolean(), nullable=False),
        sa.Column("unread", sa.Boolean(), nullable=False),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.ForeignKeyConstraint(["reader_id"], ["readers.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("reader_id", "url"),
    )
    op.create_index("ix_reader_bookmarks_url", "reader_bookmarks", ["url"])
    op.create_table(
        "reader_opinions",
        sa.Column("reader_id", ID, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("value", sa.Integer(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("at", MOMENT, nullable=False),
        sa.ForeignKeyConstraint(["reader_id"], ["readers.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("reader_id", "url", "kind"),
    )
    op.create_table(
        "reader_visits",
        sa.Column("id", ID, nullable=False),
        sa.Column("reader_id", ID, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("at", MOMENT, nullable=False),
        sa.ForeignKeyConstraint(["reader_id"], ["readers.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_reader_visits_reader_id_id", "reader_visits", ["reader_id", "id"])
    op.create_table(
        "reader_trails",
        sa.Column("id", ID, nullable=False),
        sa.Column("reader_id", ID, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("steps", sa.JSON(), nullable=False),
        sa.Column("saved_at", MOMENT, nullable=False),
        sa.ForeignKeyConstraint(["reader_id"], ["readers.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_reader_trails_reader_id", "reader_trails", ["reader_id"])
    op.create_table(
        "reader_subscriptions",
        sa.Column("token", sa.Text, nullable=False),
        sa.Column("group_id", ID, nullable=False),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.ForeignKeyConstraint(["group_id"], ["context_groups.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("token"),
    )
    op.create_index("ix_reader_subscriptions_group_id", "reader_subscriptions", ["group_id"])
