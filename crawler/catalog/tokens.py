"""Telling a name or a path that is made anew at each load from one that was really changed."""

import re
from itertools import takewhile
from operator import eq

_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|.", re.DOTALL)
_SERIAL = re.compile(r"\d{6}")
_UNSPEAKABLE = re.compile(
    r"[b-df-hj-np-tv-xz]{5}|q[b-df-hj-kmnpqv-z]|[jvx][bfgjkqvwxz]|[bfgkpw][jqvxz]", re.IGNORECASE
)
_SHORTEST = 5
_LONGEST = 2000


def differ_by_token(old: str, new: str) -> bool:
    """Whether all that differs is a run of random characters, as in `hp_x7Gk2` and `hp_Qa91z`."""
    pieces = [_PIECE.findall(text[:_LONGEST]) for text in (old, new)]
    for _ in range(2):  # the common start, and then the common end
        shared = sum(takewhile(bool, map(eq, *pieces)))
        pieces = [each[shared:][::-1] for each in pieces]
    random = list(map(_looks_random, pieces))
    first, second = (sum(map(len, each)) for each in pieces)
    # By chance, a token may look like a word. But its generator keeps to one length.
    return all(random) or (any(random) and first == second)


def _looks_random(pieces: list[str]) -> bool:
    text, words = "".join(pieces), [piece for piece in pieces if piece.isalnum()]
    if len(text) < _SHORTEST or not text.isascii():
        return False
    choppy = len(words) >= 3 and sum(map(len, words)) < 3.5 * len(words)
    mixed = not text.islower() or any(map(str.isdigit, words))
    return (choppy and mixed) or any(_SERIAL.search(w) or _UNSPEAKABLE.search(w) for w in words)
