"""Where each form's replies keep their records."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "result_paths",
        sa.Column("form_id", ID, nullable=False),
        sa.Column("paths", sa.JSON(), nullable=False),
        sa.Column("learned_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("form_id", name="pk_result_paths"),
        sa.ForeignKeyConstraint(
            ["form_id"], ["forms.id"], name="fk_result_paths_form_id_forms", ondelete="CASCADE"
        ),
    )
