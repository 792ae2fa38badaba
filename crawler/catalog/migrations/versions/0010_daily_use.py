"""The operator's sessions and feed, paused schedules, news last seen, and blogs' frontiers."""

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
    op.add_column("blogs", sa.Column("frontier", sa.JSON))
