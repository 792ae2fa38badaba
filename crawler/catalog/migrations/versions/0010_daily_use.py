"""Sessions and the feed's key, paused schedules, each site's errors, and more for the add-ons."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "grants",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("id", name="pk_grants"),
    )
    paused = sa.Column("paused", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("schedules", paused)
    op.add_column("reader_subscriptions", sa.Column("seen_at", sa.DateTime(timezone=True)))
    op.add_column(
        "reader_bookmarks", sa.Column("page_url", sa.Text, nullable=False, server_default="")
    )
    op.execute("UPDATE reader_bookmarks SET page_url = url")
    op.drop_index("ix_reader_bookmarks_url")
    op.create_index("ix_reader_bookmarks_page_url", "reader_bookmarks", ["page_url"])
    op.add_column("blogs", sa.Column("frontier", sa.JSON))
    op.add_column("crawl_sites", sa.Column("errors", sa.JSON, nullable=False, server_default="{}"))
