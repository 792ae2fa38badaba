"""A table other than the forms', whose rows are searched by words and by site."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any

import sqlalchemy as sa

from crawler.catalog.conditions import read_words, site_named
from crawler.catalog.schema import MAX_ID
from crawler.catalog.store import Catalog
from crawler.catalog.text_search import TextIndex
from crawler.errors import NotFoundError

JsonRow = dict[str, Any]

_BATCH = 100  # whole rows in memory at a time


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
