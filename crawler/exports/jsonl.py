"""JSON Lines: the rows of `search --json`."""

import json
from collections.abc import Iterable, Iterator, Mapping

from crawler.catalog.model import Entry
from crawler.exports.formats import LeftOut
from crawler.exports.rows import form_row
from crawler.logs import CONTROLS


def render(entries: Iterable[Entry], left_out: list[LeftOut]) -> Iterator[str]:
    return lines(map(form_row, entries))


def lines(rows: Iterable[Mapping[str, object]]) -> Iterator[str]:
    for row in rows:
        line = json.dumps(row, ensure_ascii=False)
        # JSON allows these unescaped, but terminals act on some and line readers split at others.
        line = line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
        yield CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"
