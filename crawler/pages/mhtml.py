"""A page that a browser saved as one file (RFC 2557)."""

import re
from dataclasses import dataclass
from email import message_from_bytes
from email.message import Message
from itertools import islice

from crawler.errors import InputError

_HEADERS = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)+")
_RELATED = re.compile(rb"(?im)^content-type:\s*multipart/related")
_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_MOST_PARTS = 5000


@dataclass(frozen=True)
class SavedDocument:
    url: str  # empty if the file does not say
    body: bytes
    charset: str  # empty if it is left to the document


def read_mhtml(data: bytes, name: str) -> list[SavedDocument]:
    """The page and then its frames. A file of another format gives none."""
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not (head := _HEADERS.match(_tidy(data[:20_000]))) or not _RELATED.search(head[0]):
        return []
    try:
        archive = message_from_bytes(_tidy(data))
        parts = list(islice(archive.walk(), _MOST_PARTS))
    except RecursionError:
        parts = []
    pages = [part for part in parts if part.get_content_type() in _PAGE_TYPES]
    if not pages:
        raise InputError(f"{name} is an MHTML archive with no web page in it.")
    if start := archive.get_param("start"):
        pages.sort(key=lambda part: part["content-id"] != start)
    return list(map(_document, pages))


def _tidy(data: bytes) -> bytes:
    """Spaces at the end of a line are padding (RFC 2045), and would hide a soft line break."""
    return b"\n".join(line.rstrip(b" \t") for line in data.splitlines())


def _document(part: Message) -> SavedDocument:
    body = part.get_payload(decode=True)
    return SavedDocument(
        "".join(str(part.get("content-location", "")).split()),  # a long one is folded
        body if isinstance(body, bytes) else b"",
        part.get_content_charset(""),
    )
