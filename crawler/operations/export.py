"""Exporting the forms that a search finds."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from crawler.catalog.conditions import filters_of, read_words
from crawler.catalog.model import Entry, Query
from crawler.catalog.result_paths import get_paths
from crawler.catalog.store import Catalog
from crawler.errors import InputError
from crawler.exports.files import save, save_each
from crawler.exports.formats import LeftOut, find_format
from crawler.operations.catalog import iter_forms
from crawler.records.model import ResultPaths


class Export:
    """A streamed export. `written` and `left_out` are complete once it has been read."""

    def __init__(self, catalog: Catalog, query: Query, format_name: str = "jsonl") -> None:
        self.format = find_format(format_name)
        self._matched = 0
        self.left_out: list[LeftOut] = []
        self._catalog, self._query = catalog, query
        # A bad query is refused now, before a download has begun.
        read_words(query.words)
        filters_of(query)

    @property
    def written(self) -> int:
        return self._matched - len(self.left_out)

    def text(self) -> Iterator[str]:
        """For a pipe."""
        self._matched, self.left_out = 0, []
        return self.format.render(self._entries(), self.left_out, self._paths_of)

    def save(self, path: Path) -> None:
        """The file is replaced only once the whole export is on disk."""
        if self.format.fills_folder and (path.is_dir() or not (path.suffix or path.exists())):
            save_each(path, self.format.files(self._entries(), self.left_out))
        else:
            save_export(self._catalog, path, chain(self.format.file_mark, self.text()))

    def _paths_of(self, form_id: int) -> ResultPaths | None:
        with self._catalog.reading() as connection:
            return get_paths(connection, form_id)

    def _entries(self) -> Iterator[Entry]:
        for entry in iter_forms(self._catalog, self._query):
            self._matched += 1
            yield entry


def save_export(catalog: Catalog, path: Path, pieces: Iterable[str]) -> None:
    own = catalog.engine.url
    own_files = (Path(f"{own.database}{ending}").resolve() for ending in ("", "-wal", "-shm"))
    if own.drivername == "sqlite" and path.resolve() in own_files:
        raise InputError(f"{path} is the catalog itself. Export to another file.")
    save(path, pieces)
