"""Words that mean the same, from WordNet."""

from crawler.attributes.wordnet import Noun, find_noun
from crawler.attributes.words import split_words, stem


def synonyms(word: str) -> set[str]:
    """Other nouns for a word or phrase, in lower case: `writers` gives `author`."""
    return set(noun.synonyms) if (noun := _noun(word)) else set()


def everyday_synonyms(word: str) -> list[str]:
    """Like `synonyms`, but a rare noun gives none."""
    return list(noun.synonyms) if (noun := _noun(word)) and noun.is_everyday else []


def _noun(word: str) -> Noun | None:
    """WordNet's entry for a word, in the singular if it has one."""
    written = " ".join(split_words(word))
    forms = (written.removesuffix("s"), stem(written), written)
    return next(filter(None, (find_noun(f) for f in forms if stem(f) == stem(written))), None)
