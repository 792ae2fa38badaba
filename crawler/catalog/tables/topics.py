"""Topics that users made."""

import sqlalchemy as sa

from crawler.catalog.schema import Text, metadata

topics = sa.Table(
    "topics",
    metadata,
    sa.Column("name", Text, primary_key=True),
    sa.Column("text", Text, nullable=False),  # as in a topic file
)
