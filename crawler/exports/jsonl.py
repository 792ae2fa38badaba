"""JSON Lines: the rows of `search --json`."""

import json
import re
from collections.abc import Iterable, Iterator

from crawler.catalog.model import Entry
from crawler.exports.formats import LeaveOut
from crawler.exports.rows import form_row

# JSON allows these as they are, but terminals obey some and line readers split at others.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def render(entries: Iterable[Entry], leave_out: LeaveOut) -> Iterator[str]:
    for entry in entries:
        line = json.dumps(form_row(entry), ensure_ascii=False)
        yield _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"
