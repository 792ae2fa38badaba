"""Harvests, and the records that they keep."""

import sqlalchemy as sa

from crawler.catalog.schema import Id, Moment, Text, metadata


def _parent(name: str, table: str, *, primary_key: bool = False) -> sa.Column[int]:
    parent = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, Id, parent, primary_key=primary_key, nullable=False)


def _count(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, nullable=False, default=0)


# A source with some criteria, or with none. Each harvest of one is compared with the last.
scopes = sa.Table(
    "harvest_scopes",
    metadata,
    sa.Column("id", Id, primary_key=True),
    _parent("form_id", "forms"),
    sa.Column("digest", Text, nullable=False),  # of the criteria
    sa.Column("criteria", sa.JSON, nullable=False),
    sa.Column("template", sa.JSON(none_as_null=True)),  # what its records' own pages share
    sa.UniqueConstraint("form_id", "digest"),
    sqlite_autoincrement=True,
)

harvests = sa.Table(
    "harvests",
    metadata,
    sa.Column("id", Id, primary_key=True),
    _parent("scope_id", "harvest_scopes"),
    sa.Column("state", Text, nullable=False),
    sa.Column("runner", Text, nullable=False),
    sa.Column("settings", sa.JSON, nullable=False),
    sa.Column("details", sa.Boolean, nullable=False),
    sa.Column("max_requests", sa.BigInteger, nullable=False),
    sa.Column("schedule_id", Id),
    sa.Column("is_first", sa.Boolean, nullable=False),
    sa.Column("started_at", Moment, nullable=False),
    sa.Column("ended_at", Moment),
    sa.Column("method", Text),
    *map(_count, ("requests", "records", "pages_read", "pages_wanted", "new", "changed", "gone")),
    sa.Column("size", sa.BigInteger),
    sa.Column("size_basis", Text),
    sa.Column("complete", sa.Boolean),
    sa.Column("why", Text, nullable=False, default=""),
    sa.Column("cause", Text),
    sa.Index(None, "scope_id"),
    sa.Index(None, "state"),
    sqlite_autoincrement=True,
)

# The result pages that an unfinished harvest has read.
journal = sa.Table(
    "harvest_journal",
    metadata,
    _parent("harvest_id", "harvests", primary_key=True),
    sa.Column("search", Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("page", sa.LargeBinary, nullable=False),
)

records = sa.Table(
    "records",
    metadata,
    sa.Column("id", Id, primary_key=True),
    _parent("form_id", "forms"),
    sa.Column("key", Text, nullable=False),  # by which its source's pages know it now
    sa.Column("public_id", Text, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("change", Text, nullable=False),
    sa.Column("first_seen", Moment, nullable=False),
    sa.Column("last_seen", Moment, nullable=False),
    sa.Column("changed_at", Moment, nullable=False),
    sa.Column("page_read_at", Moment),  # null if its own page is to be read, or read again
    sa.Column("typed", Text, nullable=False),  # the words that were searched for
    sa.Column("url", Text),
    sa.Column("address", Text),  # its URL, without a query's words or a session
    sa.Column("title", Text, nullable=False),
    sa.Column("text", Text, nullable=False),
    sa.Column("cells", sa.JSON, nullable=False),
    sa.Column("fields", sa.JSON, nullable=False),
    sa.Column("page_fields", sa.JSON(none_as_null=True)),
    sa.UniqueConstraint("form_id", "key"),
    sa.Index(None, "form_id", "id"),
    sqlite_autoincrement=True,
)

# Which records each scope has listed.
members = sa.Table(
    "scope_records",
    metadata,
    _parent("record_id", "records", primary_key=True),
    _parent("scope_id", "harvest_scopes", primary_key=True),
    sa.Column("harvest_id", Id, nullable=False),  # the latest that saw it
    sa.Column("reported", sa.Integer),  # the record's version, when its change was last counted
    sa.Column("gone", sa.Boolean, nullable=False),
    sa.Index(None, "scope_id", "record_id"),
    sqlite_with_rowid=False,
)

# The fields that are numbers or dates, for ranges.
numbers = sa.Table(
    "record_numbers",
    metadata,
    _parent("record_id", "records", primary_key=True),
    sa.Column("name", Text, primary_key=True),
    sa.Column("number", sa.Double, nullable=False),
    sa.Index(None, "name", "number"),
    sqlite_with_rowid=False,
)

record_changes = sa.Table(
    "record_changes",
    metadata,
    sa.Column("id", Id, primary_key=True),
    _parent("record_id", "records"),
    _parent("harvest_id", "harvests"),
    sa.Column("kind", Text, nullable=False),
    sa.Column("at", Moment, nullable=False),
    sa.Index(None, "record_id"),
    sa.Index(None, "harvest_id"),
    sqlite_autoincrement=True,
)

RECORD_WORDS = "record_words"  # like the forms' index, it is spelled out only in its migration
