"""What queries have learned of each form's replies."""

import sqlalchemy as sa

from crawler.catalog.schema import Id, Moment, metadata

result_paths = sa.Table(
    "result_paths",
    metadata,
    sa.Column("form_id", Id, sa.ForeignKey("forms.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("paths", sa.JSON, nullable=False),
    sa.Column("learned_at", Moment, nullable=False),
)
