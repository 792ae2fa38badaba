"""Schedules, and the webhook's cursor."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "schedules",
        sa.Column("id", ID, primary_key=True),
        sa.Column("topic", sa.Text, nullable=False),
        sa.Column("topic_text", sa.Text),
        sa.Column("cron", sa.Text, nullable=False),
        sa.Column("timezone", sa.Text, nullable=False),
        sa.Column("seeds", sa.JSON, nullable=False),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("queued", sa.Boolean, nullable=False),
        sa.Column("next_run", MOMENT, nullable=False),
        sa.Column("last_run", MOMENT),
        sa.Column("last_crawl_id", ID),
        sa.Column("note", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "change_cursors",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("change_id", ID, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("not_before", MOMENT, nullable=False),
    )
