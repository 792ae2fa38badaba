"""A request as a line to paste into a POSIX shell."""

import re
import shlex

from crawler.net.messages import Request

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")


def curl_line(request: Request) -> str:
    words = ["curl", "--location", "--globoff"]
    if request.method != "GET":
        if request.content_type:
            words += ["--header", f"Content-Type: {request.content_type}"]
        # Unlike --data, --data-raw does not read a file when the body starts with @.
        words += ["--data-raw", request.body or ""]
    return " ".join(map(_quoted, [*words, request.url]))


def _quoted(word: str) -> str:
    """A multipart body has line breaks, which need $'...' quoting to stay on one line."""
    if not _CONTROL.search(word):
        return shlex.quote(word)
    word = word.replace("\\", "\\\\").replace("'", "\\'")
    return "$'" + _CONTROL.sub(lambda c: "".join(f"\\x{b:02x}" for b in c[0].encode()), word) + "'"
