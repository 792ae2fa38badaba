"""Exporting the forms that a search finds. A failure leaves an older file whole."""

import os
import shutil
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from uuid import uuid4

from crawler.catalog.conditions import filters_of, read_words
from crawler.catalog.model import Entry, Query
from crawler.catalog.store import Catalog
from crawler.errors import FormscoutError, InputError
from crawler.exports.formats import LeftOut, find_format
from crawler.operations.catalog import iter_forms, result_paths
from crawler.text import encoded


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
        paths_of = partial(result_paths, self._catalog)
        return self.format.render(self._entries(), self.left_out, paths_of)

    def save(self, path: Path) -> None:
        """The file is replaced only once the whole export is on disk."""
        is_new_folder = self.format.makes_folder and not (path.suffix or path.exists())
        if is_new_folder or (self.format.fills_folder and path.is_dir()):
            save_each(path, self.format.files(self._entries(), self.left_out))
        else:
            save_export(self._catalog, path, chain(self.format.file_mark, self.text()))

    def _entries(self) -> Iterator[Entry]:
        for entry in iter_forms(self._catalog, self._query):
            self._matched += 1
            yield entry


def save_export(catalog: Catalog, path: Path, pieces: Iterable[str | bytes]) -> None:
    own = catalog.engine.url
    own_files = (Path(f"{own.database}{ending}").resolve() for ending in ("", "-wal", "-shm"))
    if own.drivername == "sqlite" and path.resolve() in own_files:
        raise InputError(f"{path} is the catalog itself. Export to another file.")
    save(path, pieces)


def save(path: Path, pieces: Iterable[str | bytes]) -> None:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give the path of a file.")
        if not path.parent.is_dir():
            raise InputError(f"There is no folder {path.parent} to write {path.name} into.")
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            with path.open("wb") as stream:
                stream.writelines(encoded(pieces))
        else:
            _replace(path.resolve(), pieces)
    except OSError as error:
        raise FormscoutError(f"{path} was not written: {error.strerror}.") from None


def save_each(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be made: {error.strerror}.") from None
    for name, text in files:
        save(folder / name, [text])


def _replace(path: Path, pieces: Iterable[str | bytes]) -> None:
    draft = path.with_name(f".formscout-{uuid4().hex[:12]}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.writelines(encoded(pieces))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
