"""The full-text index: FTS5 on SQLite, a tsvector on PostgreSQL."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from crawler.catalog.schema import storable
from crawler.catalog.tables.forms import WORDS_TABLE
from crawler.catalog.terms import IndexEntry

Match = sa.Row[int, str]  # a document's ID, and its `facets`

_ROWS_AT_A_TIME = 1000

# As in BM25, a word scores repeats / (repeats + 0.3 + length / 15): repeats count for less and
# less, and a long text needs more of them. Rarity is left out, as every match has every word. The
# sum is of 1 minus that, in whole numbers, so that both stores give one order. Doubled spaces let
# `replace` count adjacent repeats, and the inner OFFSET makes the store double them only once.
_RANKED = """
    WITH wanted (word) AS (VALUES {words})
    SELECT id, facets FROM (
        SELECT rowid AS id, facets, ' ' || replace(main, ' ', '  ') || ' ' AS spaced,
            11 + 2 * (length(main) - length(replace(main, ' ', ''))) AS k
        {matches} LIMIT {no_limit} OFFSET 0
    ) AS matches
    ORDER BY (
        SELECT sum(
            1000000 * k
            / (k + 30 * (length(spaced) - length(replace(spaced, word, ''))) / length(word))
        ) FROM wanted
    ), id"""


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
    no_limit: str


_DIALECTS = {
    "sqlite": _Dialect(
        quote='"',
        operators={"AND": " AND ", "OR": " OR ", "NOT": " NOT "},
        words=":words",
        matches="{index} MATCH :condition",
        no_limit="-1",
    ),
    "postgresql": _Dialect(
        quote="'",
        operators={"AND": " & ", "OR": " | ", "NOT": " & !"},
        words="array_to_tsvector(string_to_array(:words, ' '))",
        matches="words @@ CAST(:condition AS tsquery)",
        no_limit="ALL",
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


def write_words(connection: sa.Connection, terms: Mapping[int, Sequence[str]], index: str) -> None:
    """Add many documents, by ID, to an index that holds nothing but their terms."""
    words = _DIALECTS[connection.dialect.name].words
    if rows := [{"id": row_id, "words": " ".join(own)} for row_id, own in terms.items()]:
        adding = sa.text(f"INSERT INTO {index} (rowid, words) VALUES (:id, {words})")
        connection.execute(adding, rows)


def forget_documents(
    connection: sa.Connection, row_ids: Sequence[int] | sa.Select[int], index: str
) -> None:
    table = sa.table(index, sa.column("rowid"))
    connection.execute(table.delete().where(table.c.rowid.in_(row_ids)))


def index_matches(
    connection: sa.Connection, condition: Condition, index: str
) -> tuple[sa.TableClause, sa.TextClause]:
    """The index as a table to join by `rowid`, and the clause that keeps its matches."""
    dialect = _DIALECTS[connection.dialect.name]
    clause = sa.text(dialect.matches.format(index=index))
    table = sa.table(index, sa.column("rowid"))
    return table, clause.bindparams(condition=_spell(condition, dialect))


def find_matches(
    connection: sa.Connection,
    condition: Condition,
    words: Sequence[str] = (),
    *,
    limit: int | None,
    offset: int = 0,
    index: str = WORDS_TABLE,
) -> sa.CursorResult[int, str]:
    """All matches are ranked by how much their `main` has of `words`, and then by ID.

    With no `limit` the rows are streamed, until the transaction ends.
    """
    dialect = _DIALECTS[connection.dialect.name]
    matches = f"FROM {index} WHERE {dialect.matches.format(index=index)}"
    wanted = {f"word{number}": f" {word} " for number, word in enumerate(words)}
    statement = f"SELECT rowid, facets {matches} ORDER BY rowid"
    if wanted:
        rows = ", ".join(f"(:{name})" for name in wanted)
        statement = _RANKED.format(words=rows, matches=matches, no_limit=dialect.no_limit)
    statement += f" LIMIT {dialect.no_limit if limit is None else ':limit'} OFFSET :offset"
    values = wanted | {"condition": _spell(condition, dialect), "limit": limit, "offset": offset}
    options = {"yield_per": _ROWS_AT_A_TIME} if limit is None else {}
    found = connection.execute(sa.text(statement), values, execution_options=options)
    if limit is None:  # a half-read cursor must not outlive its turn on a pooled connection
        for ending in ("commit", "rollback"):
            sa.event.listen(connection, ending, lambda _: found.close())
    return found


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
