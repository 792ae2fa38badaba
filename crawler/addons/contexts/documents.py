"""A JSON Lines file of documents, as `contexts cluster` takes it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from crawler.errors import InputError
from crawler.seeding.seed_lists import read_text

MAX_DOCUMENTS = 10_000


@dataclass(frozen=True)
class InputDocument:
    id: str | int
    title: str
    text: str


def read_documents(path: Path) -> list[InputDocument]:
    """One object on a line; or the same objects indented, or in an array."""
    text = read_text(path, strict=True)
    documents: dict[str | int, InputDocument] = {}
    try:
        for line, value in _values(text):
            for row in value if isinstance(value, list) else [value]:
                document = _document(row, line, position=len(documents) + 1)
                if documents.setdefault(document.id, document) is not document:
                    raise InputError(f"line {line}: the id {document.id!r} is used twice.")
                if len(documents) > MAX_DOCUMENTS:
                    raise InputError(f"it has more than {MAX_DOCUMENTS:,} documents. Split it.")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return list(documents.values())


def _values(text: str) -> Iterator[tuple[int, object]]:
    """The first line number and the value of each JSON document in the text."""
    decoder, end, start, line = json.JSONDecoder(), 0, 0, 1
    while (following := _after_space(text, end)) < len(text):
        line, start = line + text.count("\n", start, following), following
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise InputError(f"line {line} is not valid JSON: {error}.") from None
        yield line, value


def _after_space(text: str, position: int) -> int:
    while position < len(text) and (text[position].isspace() or text[position] == "\ufeff"):
        position += 1
    return position


def _document(row: object, line: int, position: int) -> InputDocument:
    keys = {key.strip().lower(): v for key, v in row.items()} if isinstance(row, dict) else {}
    if keys.keys().isdisjoint({"title", "text"}):
        raise InputError(f'line {line}: a document is an object with "id", "title" and "text".')
    name, title, text = keys.get("id", position), keys.get("title") or "", keys.get("text") or ""
    if isinstance(name, bool) or not isinstance(name, str | int):
        raise InputError(f"line {line}: the id must be a string or a whole number.")
    if not (isinstance(title, str) and isinstance(text, str)):
        raise InputError(f"line {line}: the title and the text must be strings.")
    return InputDocument(name, title, text)
