"""Seeds as people keep them: typed one a line, in a table, or as a browser's bookmarks."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

from w3lib.encoding import html_to_unicode

from crawler.errors import InputError
from crawler.net.urls import resolve
from crawler.seeding.bookmarks import is_bookmarks, read_bookmarks
from crawler.settings import MEBIBYTE

MAX_FILE_BYTES = 64 * MEBIBYTE

_HOST = re.compile(
    r"""(?: localhost | \d{1,3}(?:\.\d{1,3}){3} | \[[\da-f:.]+\]
          | (?:[\w-]+\.)+(?:[^\W\d_]{2,}|xn--[\w-]+)\.? | [a-z][\w-]*(?=:\d) )
        (?::\d+)? (?:[/?\#]|$)""",
    re.IGNORECASE | re.VERBOSE,
)
_COMMENT = re.compile(r"""["']?(?:#|//\s|;\s)""")
_LIST_MARK = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_SEPARATORS = "\t,;|"
# The words that head a column of seeds, the surest first.
_HEADINGS = ("url", "uri", "seed", "website", "homepage", "link", "href", "domain", "host", "site")
_HEADER_WITHIN = 30  # lines

Cell = tuple[int, str]  # a line number, and what should be a seed


@dataclass(frozen=True)
class Seed:
    url: str
    fallback_url: str | None = None  # to try if `url` cannot be reached


def parse_seed(text: str) -> Seed:
    """A URL keeps its scheme. A bare host is tried with https, then with http."""
    if seed := _seed(text):
        return seed
    raise InputError(f"{_not_a_seed(text)}.")


def read_seed_file(path: str | Path) -> list[Seed]:
    """Each seed of a file once, in order. A line that should hold one and does not is an error."""
    text = read_text(path)
    try:
        if is_bookmarks(text):
            seeds = [Seed(bookmark.url) for bookmark in read_bookmarks(text)]
        else:
            seeds = [_parse_cell(cell) for cell in _cells(text)]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except csv.Error:
        raise InputError(f"{path} has an overlong line, or a quote that is not closed.") from None
    if not seeds:
        raise InputError(
            f"{path} holds no seeds. Give a URL or host on each line, a CSV file with a URL "
            "column, or a browser's bookmarks export."
        )
    return list(dict.fromkeys(seeds))


def read_text(path: str | Path, *, strict: bool = False) -> str:
    """The text of a user's file. Unless `strict`, bytes that are not UTF-8 become U+FFFD."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than {MAX_FILE_BYTES // MEBIBYTE} MiB. Split it.")
    encoding, text = html_to_unicode("text/plain; charset=utf-8", data)
    if "\0" in text:
        raise InputError(f"{path} is not text. Save it as CSV or plain text, in UTF-8.")
    try:
        data.decode(encoding, "strict" if strict else "replace")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}: line {line} is not in UTF-8. It may be in Windows-1252 or another older"
            " encoding. Save the file as UTF-8."
        ) from None
    return text


def _seed(text: str) -> Seed | None:
    text = text.strip().strip("\"'<>“”‘’\u200b\ufeff")
    if "://" in text.partition("?")[0]:
        url = resolve(text)
        return Seed(url) if url and not re.search("[,;\"']", url.split("/")[2]) else None
    if re.search(r"\s", text):
        return None
    text = text.removeprefix("//")
    url = resolve(f"https://{text}") if _HOST.match(text) else None
    return Seed(url, resolve(f"http://{text}")) if url else None


def _not_a_seed(text: str) -> str:
    return f"{text.strip()[:100]!r} is not an http(s) URL or a host such as example.org"


def _parse_cell(cell: Cell) -> Seed:
    number, text = cell
    if "\ufffd" in text:
        raise InputError(f"line {number} is not in UTF-8. Save the file as UTF-8.")
    if seed := _seed(text):
        return seed
    raise InputError(f"line {number}: {_not_a_seed(text)}. Mend it, or start the line with #.")


def _cells(text: str) -> Iterator[Cell]:
    lines = StringIO(text, newline=None).readlines()
    for number, line in enumerate(lines[:_HEADER_WITHIN]):
        if _COMMENT.match(line.lstrip()) and not re.match(r'"?#"?[\t,;|]', line):
            continue
        if _seeds_in_line(line):
            break
        separator = max(_SEPARATORS, key=line.count)
        if (column := _seed_column(lines[number : number + 200], separator)) is not None:
            return _column(lines, number, separator, column)
    return _list(lines)


def _seed_column(lines: list[str], separator: str) -> int | None:
    """If the first line is a table's header, the column that holds the seeds."""
    header, *rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    first = next((row for row in rows if any(map(str.strip, row))), [])
    if not any(map(_seed, first)):
        return None  # a title, or the header's upper row
    scores = []
    for column, heading in enumerate(header):
        if not any(_seed(row[column]) for row in rows if column < len(row)):
            continue
        words = [word.removesuffix("s") for word in re.findall(r"[a-z]+", heading.lower())]
        named = [rank for rank, word in enumerate(_HEADINGS) if word in words]
        scores.append((not named, len(words) > 1, min(named, default=0), column))
    if not scores or len(header) == 1:
        return None  # one column is a list
    best, *others = sorted(scores)
    if others and others[0][:3] == best[:3]:
        names = f"{header[best[3]].strip()!r} and {header[others[0][3]].strip()!r}"
        raise InputError(f"both {names} hold addresses. Name the column of seeds 'url'.")
    return best[3]


def _column(lines: list[str], start: int, separator: str, column: int) -> Iterator[Cell]:
    rows = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    header = next(rows)
    for row in rows:
        is_comment = row and _COMMENT.match(row[0].strip()) and not re.fullmatch(r"#\d+", row[0])
        if column < len(row) and row[column].strip() and row != header and not is_comment:
            yield start + rows.line_num, row[column]
        elif not is_comment and column >= len(row):
            yield from ((start + rows.line_num, cell) for cell in row if _seed(cell))


def _list(lines: list[str]) -> Iterator[Cell]:
    started = False
    for number, line in enumerate(lines, 1):
        if _COMMENT.match(line.lstrip()) or not line.strip().strip(f'{_SEPARATORS}" '):
            continue
        if found := _seeds_in_line(line):
            started = True
            yield from ((number, text) for text in found)
        elif started or re.search(r"://|\w\.[a-z]{2}", line):  # else a title above the list
            yield number, line


def _seeds_in_line(line: str) -> list[str]:
    """The seeds of a line that may also hold a name, a note, or other cells of a table."""
    line, *note = re.split(r"\s#", _LIST_MARK.sub("", line.strip()), maxsplit=1)
    line = line.rstrip()
    # Commas and semicolons are legal in a URL, so a line that is one URL is not split. A row of a
    # table has no note after it.
    is_row = not note and re.search(r'"|[,;|](?:https?://|$)', line)
    if not is_row and not re.search(r"\s", line) and _seed(line):
        return [line]
    separator = max(_SEPARATORS, key=line.count)
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    found = []
    for words in map(str.split, cells):
        # Among other words, only a scheme tells an address from a name such as Booking.com.
        found += words if all(map(_seed, words)) else [word for word in words if "://" in word]
    return found
