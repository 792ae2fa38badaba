"""Content images."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "images",
        sa.Column("id", ID, primary_key=True),
        sa.Column("key", sa.Text, nullable=False, unique=True),
        sa.Column("site", sa.Text, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("page_url", sa.Text, nullable=False),
        sa.Column("page_title", sa.Text, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("width", sa.Integer),
        sa.Column("height", sa.Integer),
        sa.Column("alt", sa.Text, nullable=False),
        sa.Column("caption", sa.Text, nullable=False),
        sa.Column("link_text", sa.Text, nullable=False),
        sa.Column("nearby", sa.Text, nullable=False),
        sa.Column("keywords", sa.JSON, nullable=False),
        sa.Column("last_seen", sa.DateTime(timezone=True), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_images_site_id", "images", ["site", "id"])
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE image_words USING fts5(facets UNINDEXED, main UNINDEXED, words,"
            " tokenize = \"ascii tokenchars '_'\", detail = none, columnsize = 0)"
        )
    else:
        op.execute(
            "CREATE TABLE image_words (rowid bigint PRIMARY KEY,"
            " facets text NOT NULL, main text NOT NULL, words tsvector NOT NULL)"
        )
        op.execute("CREATE INDEX ix_image_words_words ON image_words USING gin (words)")
