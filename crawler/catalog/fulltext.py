"""The full-text index: FTS5 on SQLite, a tsvector on PostgreSQL."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from crawler.catalog.schema import storable
from crawler.catalog.tables.forms import WORDS_TABLE
from crawler.catalog.terms import IndexEntry

Match = sa.Row[int, str, str]  # a document's ID, and its `main` and `facets`


@dataclass(frozen=True)
class Joined:
    """A condition on terms. With NOT, the first part holds and none of the others does."""

    operator: Literal["AND", "OR", "NOT"]
    parts: Sequence["Condition"]


Condition = Joined | str  # a term has only letters, digits and underscores, so quoting it is safe


@dataclass(frozen=True)
class _Dialect:
    quote: str
    operators: dict[str, str]
    words: str
    matches: str


_DIALECTS = {
    "sqlite": _Dialect(
        quote='"',
        operators={"AND": " AND ", "OR": " OR ", "NOT": " NOT "},
        words=":words",
        matches="{index} MATCH :condition",
    ),
    "postgresql": _Dialect(
        quote="'",
        operators={"AND": " & ", "OR": " | ", "NOT": " & !"},
        words="array_to_tsvector(string_to_array(:words, ' '))",
        matches="words @@ CAST(:condition AS tsquery)",
    ),
}


def write_document(
    connection: sa.Connection, row_id: int, document: IndexEntry, index: str = WORDS_TABLE
) -> None:
    forget_document(connection, row_id, index)
    words = _DIALECTS[connection.dialect.name].words
    values = {"main": document.main, "facets": storable(document.facets)}
    connection.execute(
        sa.text(
            f"INSERT INTO {index} (rowid, facets, main, words)"
            f" VALUES (:id, :facets, :main, {words})"
        ),
        values | {"id": row_id, "words": " ".join(document.terms)},
    )


def forget_document(connection: sa.Connection, row_id: int, index: str = WORDS_TABLE) -> None:
    connection.execute(sa.text(f"DELETE FROM {index} WHERE rowid = :id"), {"id": row_id})


def find_matches(
    connection: sa.Connection,
    condition: Condition,
    *,
    after: int,
    limit: int,
    index: str = WORDS_TABLE,
) -> Sequence[Match]:
    """In the order of their IDs, so that the index can stop at `limit`."""
    dialect = _DIALECTS[connection.dialect.name]
    matches = dialect.matches.format(index=index)
    statement = sa.text(
        f"SELECT rowid, main, facets FROM {index} WHERE {matches} AND rowid > :after"
        " ORDER BY rowid LIMIT :limit"
    )
    values = {"condition": _spell(condition, dialect), "after": after, "limit": limit}
    return connection.execute(statement, values).all()


def count_matches(
    connection: sa.Connection, condition: Condition, *, limit: int, index: str = WORDS_TABLE
) -> int:
    dialect = _DIALECTS[connection.dialect.name]
    matches = dialect.matches.format(index=index)
    statement = sa.text(
        f"SELECT count(*) FROM (SELECT 1 FROM {index} WHERE {matches} LIMIT :limit) AS m"
    )
    values = {"condition": _spell(condition, dialect), "limit": limit}
    return int(connection.execute(statement, values).scalar_one())


def _spell(condition: Condition, dialect: _Dialect) -> str:
    if isinstance(condition, str):
        return f"{dialect.quote}{condition}{dialect.quote}"
    parts = [_spell(part, dialect) for part in condition.parts]
    return f"({dialect.operators[condition.operator].join(parts)})"
