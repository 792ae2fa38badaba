"""Words that mean the same, from WordNet.

NLTK takes seconds to import, so its answers for everyday nouns are shipped in
`models/synonyms.tsv`. It is loaded only for a rarer noun.
"""

from functools import cache

from crawler.attributes.wordnet_index import noun_senses
from crawler.attributes.words import split_words, stem
from crawler.resources import MODELS

TABLE = MODELS / "synonyms.tsv"


def synonyms(word: str) -> set[str]:
    """Other nouns for a word or phrase, in lower case: `writers` gives `author`."""
    noun = _noun(word)
    if not noun or noun in _table():
        return set(everyday_synonyms(word))
    from crawler.attributes.wordnet import wordnet_synonyms

    return set(wordnet_synonyms(noun))


def everyday_synonyms(word: str) -> list[str]:
    """Like `synonyms`, but quick enough for a crawl: a rare noun gives none."""
    others = _table().get(_noun(word))
    return others.split(",") if others else []


def _noun(word: str) -> str:
    """WordNet's entry for a word, in the singular if it has one; else the empty string."""
    written = " ".join(split_words(word))
    forms = (written.removesuffix("s"), stem(written), written)
    return next((form for form in forms if stem(form) == stem(written) and noun_senses(form)), "")


@cache
def _table() -> dict[str, str]:
    lines = TABLE.read_text(encoding="utf-8").splitlines()
    rows = (line.partition("\t") for line in lines if not line.startswith("#"))
    return {noun: others for noun, _, others in rows}
