"""Text for people and terminals, much of which comes from other people's pages."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

# What would let a page's text steer a terminal or reorder a line, or cannot be encoded.
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = (("ø", "o"), ("ł", "l"), ("æ", "ae"), ("œ", "oe"), ("đ", "d"), ("ı", "i"))


def fold(text: str) -> str:
    """Lower case, without accents: `Départ` gives `depart`."""
    if text.isascii():
        return text.lower()
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    for letter, plain in _PLAIN_LETTERS:
        text = text.replace(letter, plain)
    return text


def json_line(row: object, *, ascii_only: bool = False) -> str:
    """JSON allows some characters unescaped that terminals act on, or that readers split at."""
    line = json.dumps(row, ensure_ascii=ascii_only)
    line = line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
    return CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"


def encoded(pieces: Iterable[str | bytes]) -> Iterator[bytes]:
    return (piece.encode() if isinstance(piece, str) else piece for piece in pieces)


def plural(number: int, noun: str, nouns: str = "") -> str:
    return f"{number:,} {noun if number == 1 else nouns or noun + 's'}"


def clip(text: str, most: int) -> str:
    """It may cut inside a word, since an address or Chinese text has no spaces to cut at."""
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def some(names: Sequence[str], most: int = 8) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
