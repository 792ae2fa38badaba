"""The site classifier's decision in a column of its own. It was implied by an empty `note`."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    column = sa.Column("admission", sa.String(16), nullable=False, server_default="UNJUDGED")
    op.add_column("crawl_sites", column)
    op.execute(
        "UPDATE crawl_sites SET admission = CASE WHEN on_topic IS NULL THEN 'REFUSED'"
        " WHEN note = '' THEN 'PROVISIONAL' ELSE 'ADMITTED' END"
        " WHERE on_topic IS NOT NULL OR note <> ''"
    )
