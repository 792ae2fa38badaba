"""Forms, their topics, words and history."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "forms",
        sa.Column("id", ID, primary_key=True),
        sa.Column("site", sa.Text, nullable=False),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("alias", sa.Text),
        sa.Column("former_fingerprint", sa.Text),
        sa.Column("page_url", sa.Text, nullable=False),
        sa.Column("etag", sa.Text),
        sa.Column("last_modified", sa.Text),
        sa.Column("first_crawl_id", ID),
        sa.Column("crawl_id", ID),
        sa.Column("first_seen", MOMENT, nullable=False),
        sa.Column("last_seen", MOMENT, nullable=False),
        sa.Column("gone_at", MOMENT),
        sa.Column("found_topic", sa.Text),
        sa.Column("found_topics", sa.JSON, nullable=False),
        sa.Column("correction", sa.Text),
        sa.Column("corrected_topic", sa.Text),
        sa.Column("wrong_topics", sa.JSON),
        sa.Column("corrected_at", MOMENT),
        sa.Column("robots_allowed", sa.Boolean, nullable=False),
        sa.Column("probe_works", sa.Boolean),
        sa.Column("probe_detail", sa.Text),
        sa.Column("probed_at", MOMENT),
        sa.Column("topic", sa.Text),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("obstacle", sa.Text),
        sa.UniqueConstraint("site", "fingerprint"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_forms_corrected_at", "forms", ["corrected_at"])
    op.create_table(
        "form_details",
        _form_id(),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("trail", sa.JSON, nullable=False),
        sa.Column("noindex", sa.Boolean, nullable=False),
        sa.Column("reading", sa.JSON, nullable=False),
    )
    name = sa.Column("name", sa.Text, primary_key=True)
    op.create_table("form_topics", _form_id(), name, sqlite_with_rowid=False)
    op.create_index("ix_form_topics_name_form_id", "form_topics", ["name", "form_id"])
    op.create_table(
        "merged_ids",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        _form_id(primary_key=False),
    )
    op.create_index("ix_merged_ids_form_id", "merged_ids", ["form_id"])
    op.create_table(
        "form_changes",
        sa.Column("id", ID, primary_key=True),
        _form_id(primary_key=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("at", MOMENT, nullable=False),
        sa.Column("crawl_id", ID),
        sa.Column("fields", sa.JSON, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_form_changes_form_id", "form_changes", ["form_id"])
    _create_full_text_index()


def _form_id(*, primary_key: bool = True) -> sa.Column[int]:
    parent = sa.ForeignKey("forms.id", ondelete="CASCADE")
    return sa.Column("form_id", ID, parent, primary_key=primary_key, nullable=False)


def _create_full_text_index() -> None:
    if op.get_bind().dialect.name == "sqlite":
        # Words arrive split and stemmed, so the tokenizer need only part them at spaces.
        op.execute(
            "CREATE VIRTUAL TABLE form_words USING fts5(facets UNINDEXED, main UNINDEXED, words,"
            " tokenize = \"ascii tokenchars '_'\", detail = none, columnsize = 0)"
        )
    else:
        op.execute(
            "CREATE TABLE form_words (rowid bigint PRIMARY KEY,"
            " facets text NOT NULL, main text NOT NULL, words tsvector NOT NULL)"
        )
        op.execute("CREATE INDEX ix_form_words_words ON form_words USING gin (words)")
