"""A reading for each topic, forms that were not kept, and topics filed by their exact names."""

from hashlib import blake2b

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("form_details", sa.Column("other_readings", sa.JSON))
    op.create_table(
        "read_topics",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_read_topics"),
    )
    # The added space makes each topic look changed, so its next crawl reads its forms again.
    op.execute(
        "INSERT INTO read_topics (name, text) SELECT topic, topic_text || ' ' FROM crawls"
        " WHERE id IN (SELECT max(id) FROM crawls WHERE topic_text <> '' GROUP BY topic)"
    )
    op.create_table(
        "passed_over",
        sa.Column("site_id", sa.Integer, nullable=False),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("page_url", sa.Text, nullable=False),
        sa.Column("fields", sa.JSON, nullable=False),
        sa.Column("searchable", sa.Boolean, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("site_id", "fingerprint", name="pk_passed_over"),
        sa.ForeignKeyConstraint(
            ["site_id"],
            ["crawl_sites.id"],
            name="fk_passed_over_site_id_crawl_sites",
            ondelete="CASCADE",
        ),
    )
    _index_exact_names()


def _index_exact_names() -> None:
    connection = op.get_bind()
    longer = "words || ' ' || :term"
    if connection.dialect.name != "sqlite":
        longer = "words || array_to_tsvector(ARRAY[CAST(:term AS text)])"
    add = sa.text(
        f"UPDATE form_words SET words = {longer}"
        " WHERE rowid IN (SELECT form_id FROM form_topics WHERE name = :name)"
    )
    names = sa.text("SELECT DISTINCT name FROM form_topics WHERE name <> 'any'")
    for name in connection.scalars(names).all():
        digest = blake2b(ascii(("named", name)).encode(), digest_size=8).hexdigest()
        connection.execute(add, {"name": name, "term": f"__{digest}"})
