"""Saving an export so that a failure leaves the old file whole."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from uuid import uuid4

from crawler.errors import FormscoutError, InputError


def save(path: Path, pieces: Iterable[str]) -> None:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give the path of a file.")
        if not path.parent.is_dir():
            raise InputError(f"There is no folder {path.parent} to write {path.name} into.")
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            with path.open("w", encoding="utf-8", newline="") as stream:
                stream.writelines(pieces)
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


def _replace(path: Path, pieces: Iterable[str]) -> None:
    draft = path.with_name(f".formscout-{uuid4().hex[:12]}.part")
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
