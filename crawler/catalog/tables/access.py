"""What the service has granted in the operator's name."""

import sqlalchemy as sa

from crawler.catalog.schema import Moment, Text, metadata

grants = sa.Table(
    "grants",
    metadata,
    sa.Column("id", Text, primary_key=True),  # it opens nothing until the token signs it
    sa.Column("kind", Text, nullable=False),
    sa.Column("expires_at", Moment),
)
