"""The call that a form's script makes, once a query has learned it."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("forms", sa.Column("learned_call", sa.JSON(none_as_null=True)))
