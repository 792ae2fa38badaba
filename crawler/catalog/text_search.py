"""Searching what is not a form, by its words and its site, in an index shaped like the forms'."""

from collections.abc import Iterator
from dataclasses import dataclass

import sqlalchemy as sa

from crawler.catalog.conditions import read_words, site_named
from crawler.catalog.fulltext import write_document
from crawler.catalog.search import ranked
from crawler.catalog.terms import IndexEntry, filter_term, main_term, words_of

_MAX_MAIN_WORDS = 80
_MAX_WORDS = 10_000  # different ones; a tsvector must stay under a megabyte
_MAX_BYTES = 500_000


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
