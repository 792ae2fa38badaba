"""Harvests, their records and their schedules."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    _create_harvests()
    _create_records()
    _create_full_text_index()
    op.add_column("schedules", sa.Column("harvest", sa.JSON))


def _parent(name: str, table: str, *, primary_key: bool = False) -> sa.Column[int]:
    parent = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, ID, parent, primary_key=primary_key, nullable=False)


def _index(table: str, *columns: str) -> None:
    op.create_index("_".join(["ix", table, *columns]), table, list(columns))


def _create_harvests() -> None:
    op.create_table(
        "harvest_scopes",
        sa.Column("id", ID, primary_key=True),
        _parent("form_id", "forms"),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("criteria", sa.JSON, nullable=False),
        sa.Column("template", sa.JSON),
        sa.UniqueConstraint("form_id", "digest"),
        sqlite_autoincrement=True,
    )
    counts = ("requests", "records", "pages_read", "pages_wanted", "new", "changed", "gone")
    op.create_table(
        "harvests",
        sa.Column("id", ID, primary_key=True),
        _parent("scope_id", "harvest_scopes"),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("runner", sa.Text, nullable=False),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("details", sa.Boolean, nullable=False),
        sa.Column("max_requests", sa.BigInteger, nullable=False),
        sa.Column("schedule_id", ID),
        sa.Column("is_first", sa.Boolean, nullable=False),
        sa.Column("started_at", MOMENT, nullable=False),
        sa.Column("ended_at", MOMENT),
        sa.Column("method", sa.Text),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in counts),
        sa.Column("size", sa.BigInteger),
        sa.Column("size_basis", sa.Text),
        sa.Column("complete", sa.Boolean),
        sa.Column("why", sa.Text, nullable=False),
        sa.Column("cause", sa.Text),
        sqlite_autoincrement=True,
    )
    _index("harvests", "scope_id")
    _index("harvests", "state")
    op.create_table(
        "harvest_journal",
        _parent("harvest_id", "harvests", primary_key=True),
        sa.Column("search", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("page", sa.LargeBinary, nullable=False),
    )


def _create_records() -> None:
    op.create_table(
        "records",
        sa.Column("id", ID, primary_key=True),
        _parent("form_id", "forms"),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("public_id", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("change", sa.Text, nullable=False),
        sa.Column("first_seen", MOMENT, nullable=False),
        sa.Column("last_seen", MOMENT, nullable=False),
        sa.Column("changed_at", MOMENT, nullable=False),
        sa.Column("page_read_at", MOMENT),
        sa.Column("typed", sa.Text, nullable=False),
        sa.Column("url", sa.Text),
        sa.Column("address", sa.Text),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("cells", sa.JSON, nullable=False),
        sa.Column("fields", sa.JSON, nullable=False),
        sa.Column("page_fields", sa.JSON),
        sa.UniqueConstraint("form_id", "key"),
        sqlite_autoincrement=True,
    )
    _index("records", "form_id", "id")
    op.create_table(
        "scope_records",
        _parent("record_id", "records", primary_key=True),
        _parent("scope_id", "harvest_scopes", primary_key=True),
        sa.Column("harvest_id", ID, nullable=False),
        sa.Column("reported", sa.Integer),
        sa.Column("gone", sa.Boolean, nullable=False),
        sqlite_with_rowid=False,
    )
    _index("scope_records", "scope_id", "record_id")
    op.create_table(
        "record_numbers",
        _parent("record_id", "records", primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("number", sa.Double, nullable=False),
        sqlite_with_rowid=False,
    )
    _index("record_numbers", "name", "number")
    op.create_table(
        "record_changes",
        sa.Column("id", ID, primary_key=True),
        _parent("record_id", "records"),
        _parent("harvest_id", "harvests"),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("at", MOMENT, nullable=False),
        sqlite_autoincrement=True,
    )
    _index("record_changes", "record_id")
    _index("record_changes", "harvest_id")


def _create_full_text_index() -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE record_words USING fts5(words,"
            " tokenize = \"ascii tokenchars '_'\", detail = none, columnsize = 0)"
        )
    else:
        op.execute("CREATE TABLE record_words (rowid bigint PRIMARY KEY, words tsvector NOT NULL)")
        # Every search reads the whole list of pending entries, so it is kept short.
        op.execute(
            "CREATE INDEX ix_record_words_words ON record_words USING gin (words)"
            " WITH (gin_pending_list_limit = 512)"
        )
