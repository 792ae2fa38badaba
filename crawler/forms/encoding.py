"""Encoding a form's names and values as a request, as a browser does."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from urllib.parse import quote_plus

from w3lib.encoding import resolve_encoding

from crawler.net.messages import Request

URLENCODED = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
PLAIN = "text/plain"

_NOT_FOR_SENDING = ("utf-16", "replacement", "x-user-defined")
_LINE_END = re.compile(r"\r\n?|\n")
_QUOTED_NAME = str.maketrans({"\n": "%0A", "\r": "%0D", '"': "%22"})
# Python's names for the encodings, where the Encoding Standard has another.
_STANDARD_NAMES = {
    "utf-8": "UTF-8",
    "cp932": "Shift_JIS",
    "cp949": "EUC-KR",
    "cp874": "windows-874",
    "big5hkscs": "Big5",
    "gb18030": "gb18030",
    "mac-roman": "macintosh",
    "mac-cyrillic": "x-mac-cyrillic",
    "cp866": "IBM866",
    "iso2022_jp": "ISO-2022-JP",
}


@dataclass(frozen=True)
class FormEntry:
    name: str
    value: str
    is_file: bool = False


def choose_charset(labels: Iterable[str], default: str = "utf-8") -> str:
    """The codec of the first known label, or UTF-8 if that codec is not ASCII-compatible."""
    codec = next(filter(None, map(resolve_encoding, labels)), default)
    return "utf-8" if codec.startswith(_NOT_FOR_SENDING) else codec


def standard_name(charset: str) -> str:
    """What a browser calls one of Python's codecs."""
    name = charset.upper().replace("_", "-").replace("ISO8859", "ISO-8859")
    return _STANDARD_NAMES.get(charset) or name.replace("CP125", "windows-125")


def percent_encode(text: str, charset: str) -> str:
    return quote_plus(text.encode(charset, "xmlcharrefreplace"), safe="*").replace("~", "%7E")


def encode_request(
    method: str, action: str, enctype: str, entries: Sequence[FormEntry], charset: str
) -> Request:
    """A multipart or plain body is text that `charset` can encode, and is to be sent in it."""
    entries = [FormEntry(_crlf(each.name), _crlf(each.value), each.is_file) for each in entries]
    if method == "GET":
        return Request(method, f"{action.partition('?')[0]}?{_urlencoded(entries, charset)}")
    if enctype == MULTIPART:
        body, enctype = _multipart(entries)
    elif enctype == PLAIN:
        body = "".join(f"{entry.name}={entry.value}\r\n" for entry in entries)
    else:
        return Request(method, action, _urlencoded(entries, charset), URLENCODED)
    body = body.encode(charset, "xmlcharrefreplace").decode(charset, "replace")
    return Request(method, action, body, enctype)


def _crlf(text: str) -> str:
    return _LINE_END.sub("\r\n", text)


def _urlencoded(entries: Sequence[FormEntry], charset: str) -> str:
    return "&".join(
        f"{percent_encode(entry.name, charset)}={percent_encode(entry.value, charset)}"
        for entry in entries
    )


def _multipart(entries: Sequence[FormEntry]) -> tuple[str, str]:
    parts = []
    for entry in entries:
        head = f'Content-Disposition: form-data; name="{entry.name.translate(_QUOTED_NAME)}"'
        if entry.is_file:
            head += '; filename=""\r\nContent-Type: application/octet-stream'
        parts.append(f"{head}\r\n\r\n{entry.value}\r\n")
    # A digest as boundary will not occur in the body, and is the same at each crawl.
    digest = blake2b("".join(parts).encode(errors="replace"), digest_size=8).hexdigest()
    boundary = f"----FormBoundary{digest}"
    body = "".join(f"--{boundary}\r\n{part}" for part in parts) + f"--{boundary}--\r\n"
    return body, f"{MULTIPART}; boundary={boundary}"
