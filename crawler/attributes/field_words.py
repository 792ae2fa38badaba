"""The word lists of `seeds/words/fields.toml`, as stems."""

from functools import lru_cache

from crawler.attributes.topics import phrase_list
from crawler.attributes.words import Phrases, stems
from crawler.resources import word_lists

_LISTS = word_lists("fields")


def _stems(text: str) -> frozenset[str]:
    return frozenset(found[0] for phrase in phrase_list(text) if len(found := stems(phrase)) == 1)


def _phrases(table: str) -> Phrases[str]:
    lists = _LISTS[table].items()
    return Phrases((phrase, meaning) for meaning, text in lists for phrase in phrase_list(text))


FILLER, CODE, SLIGHT, VAGUE = (_stems(_LISTS[key]) for key in ("filler", "code", "slight", "vague"))
MONTHS, TIMES, PROMPTS = (_stems(_LISTS["options"][key]) for key in ("months", "times", "prompts"))
HOLDS, CALENDAR, BOUNDS, ENDS, SIDES, POLARITY = map(
    _phrases, ("holds", "calendar", "bounds", "ends", "sides", "polarity")
)

# Words for a value's type or part, such as `date` or `min`. They do not name an attribute.
QUALIFIERS = HOLDS.words | BOUNDS.words | ENDS.words


@lru_cache(maxsize=4096)
def is_negative(name: str) -> bool:
    """Whether an attribute's name, or some words for one, say what to leave out."""
    return "exclude" in POLARITY.meant(stems(name))
