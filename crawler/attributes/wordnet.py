"""What is shipped of WordNet, in `models/wordnet/`. `models/build_synonyms.py` writes it."""

import gzip
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, lru_cache

from crawler.resources import MODELS

FOLDER = MODELS / "wordnet"
NOUNS = FOLDER / "nouns.tsv.gz"  # sorted rows: a noun, 1 if it is an everyday one, its synonyms


@dataclass(frozen=True)
class Noun:
    is_everyday: bool
    synonyms: tuple[str, ...]


def is_noun(lemma: str) -> bool:
    return find_noun(lemma) is not None


@lru_cache(maxsize=1 << 14)
def find_noun(lemma: str) -> Noun | None:
    """By binary search in the table's bytes, which spares each process parsing 118,000 rows."""
    table, key = _table(), lemma.encode(errors="replace") + b"\t"

    def row_at(position: int) -> bytes:
        start = table.rfind(b"\n", 0, position) + 1
        return table[start : table.find(b"\n", start)]

    row = row_at(bisect_left(range(len(table) - 1), key, key=row_at))
    if not row.startswith(key):
        return None
    _, everyday, *synonyms = row.decode().split("\t")
    return Noun(everyday == "1", tuple(synonyms))


@cache
def _table() -> bytes:
    return gzip.decompress(NOUNS.read_bytes())
