"""A table other than the forms', whose rows are indexed and searched by words and by site."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any

import sqlalchemy as sa

from crawler.catalog.conditions import read_words, site_named
from crawler.catalog.fulltext import write_document
from crawler.catalog.schema import MAX_ID
from crawler.catalog.search import ranked
from crawler.catalog.store import Catalog
from crawler.catalog.terms import IndexEntry, filter_term, main_term, words_of
from crawler.errors import NotFoundError

_MAX_MAIN_WORDS = 80
_MAX_WORDS = 10_000  # different ones; a tsvector must stay under a megabyte
_MAX_BYTES = 500_000
JsonRow = dict[str, Any]

_BATCH = 100  # whole rows in memory at a time


@dataclass(frozen=True)
class TextIndex:
    table: str

    def write(
        self, connection: sa.Connection, row_id: int, site: str, main: str, rest: str
    ) -> None:
        """A match in `main`, such as a title, comes before one in the `rest`."""
        leading = words_of(main)
        ranking = leading[:_MAX_MAIN_WORDS]
        terms, size = {filter_term("site", site), *map(main_term, ranking)}, 0
        for word in list(dict.fromkeys([*leading, *words_of(rest)]))[:_MAX_WORDS]:
            if (size := size + len(word.encode())) <= _MAX_BYTES:
                terms.add(word)
        document = IndexEntry(sorted(terms), " ".join(ranking), facets="")
        write_document(connection, row_id, document, index=self.table)

    def find(self, connection: sa.Connection, words: str, site: str = "") -> Iterator[int]:
        """The rows that have all the words, the closest first. There must be some words."""
        filters = [filter_term("site", name)] if (name := site_named(site.strip())) else []
        return (match[0] for match in ranked(connection, read_words(words), filters, self.table))


@dataclass(frozen=True)
class Listing:
    noun: str
    table: sa.Table  # it has the columns `id` and `site`
    index: TextIndex
    order: Sequence[str]  # the columns, `id` among them, that are greatest in the newest row
    to_json: Callable[[Any], JsonRow]
    csv_columns: Sequence[str]

    def get(self, catalog: Catalog, row_id: int) -> JsonRow:
        return self.to_json(row_by_id(catalog, self.table.select(), row_id, self.noun))

    def search(
        self, catalog: Catalog, words: str = "", site: str = "", limit: int = 20, offset: int = 0
    ) -> list[JsonRow]:
        with closing(self.matches(catalog, words, site, offset)) as found:
            return list(islice(found, limit))

    def matches(
        self, catalog: Catalog, words: str, site: str, offset: int = 0
    ) -> Generator[JsonRow, None, None]:
        """The closest first or, with no words, the newest. Memory does not grow with them."""
        read_words(words)  # a bad query is refused now, before a download has begun
        return self._matches(catalog, words, site, offset)

    def _matches(
        self, catalog: Catalog, words: str, site: str, offset: int
    ) -> Generator[JsonRow, None, None]:
        with catalog.reading() as connection:
            if words.strip():
                ids = islice(self.index.find(connection, words, site), offset, None)
            else:
                ids = islice(self._newest(connection, site), offset, None)
            while batch := list(islice(ids, _BATCH)):
                chosen = self.table.select().where(self.table.c.id.in_(batch))
                rows = {row.id: row for row in connection.execute(chosen)}
                yield from (self.to_json(rows[each]) for each in batch if each in rows)

    def _newest(self, connection: sa.Connection, site: str) -> Iterator[int]:
        order = [self.table.c[name] for name in self.order]
        chosen = sa.select(*order).order_by(*map(sa.desc, order)).limit(10 * _BATCH)
        if name := site_named(site.strip()):
            chosen = chosen.where(self.table.c.site == name)
        rows = connection.execute(chosen).all()
        while rows:
            yield from (row.id for row in rows)
            rows = connection.execute(chosen.where(sa.tuple_(*order) < tuple(rows[-1]))).all()


def row_by_id(catalog: Catalog, rows: sa.Select[*tuple[Any, ...]], row_id: int, noun: str) -> Any:
    if 0 < row_id <= MAX_ID:
        with catalog.reading() as connection:
            if row := connection.execute(rows.where(rows.selected_columns.id == row_id)).first():
                return row
    raise NotFoundError(f"There is no {noun} {row_id}.")
