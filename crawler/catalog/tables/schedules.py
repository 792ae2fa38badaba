"""Recurring crawls and harvests, and the webhook's position in the change log."""

import sqlalchemy as sa

from crawler.catalog.schema import Id, Moment, Text, metadata

schedules = sa.Table(
    "schedules",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("topic", Text, nullable=False),
    sa.Column("topic_text", Text),  # null for a built-in topic, which improves with releases
    sa.Column("cron", Text, nullable=False),
    sa.Column("timezone", Text, nullable=False),
    sa.Column("seeds", sa.JSON, nullable=False),
    sa.Column("settings", sa.JSON, nullable=False),
    sa.Column("queued", sa.Boolean, nullable=False),
    sa.Column("next_run", Moment, nullable=False),
    sa.Column("last_run", Moment),
    sa.Column("last_crawl_id", Id),
    sa.Column("note", Text, nullable=False),
    sa.Column("paused", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("harvest", sa.JSON(none_as_null=True)),  # what to harvest; null for a crawl
    sqlite_autoincrement=True,
)

change_cursors = sa.Table(
    "change_cursors",
    metadata,
    sa.Column("name", Text, primary_key=True),
    sa.Column("change_id", Id, nullable=False),  # the last that was delivered
    sa.Column("failures", sa.Integer, nullable=False),
    sa.Column("not_before", Moment, nullable=False),
)
