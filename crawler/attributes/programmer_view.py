"""What a form's programmer calls each field: its inner identifiers, split into words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from crawler.attributes.clues import Clue, ClueSource
from crawler.attributes.lexicon import Splitter
from crawler.attributes.words import split_identifier
from crawler.forms.model import Field
from crawler.language.english import is_foreign

_LONGEST = 200  # characters; frameworks put the field's own name last


def programmer_view(
    fields: Sequence[Field], splitter: Splitter, foreign: bool
) -> list[tuple[Clue, ...]]:
    """For each field, the words of its name and of its id."""
    names = _without_shared_prefix([_separate(field.name or "", splitter) for field in fields])
    ids = _without_shared_prefix([_separate(field.id, splitter) for field in fields])
    return [
        tuple(
            clue for clue in (_clue("name", name, foreign), _clue("id", id_, foreign)) if clue.words
        )
        for name, id_ in zip(names, ids, strict=True)
    ]


def _clue(source: ClueSource, words: list[str], foreign: bool) -> Clue:
    """Most programmers write English, and a short word is likelier to be their own."""
    clue = Clue.of(source, words)
    if foreign and is_foreign(word for word in clue.content if len(word) > 4):
        return replace(clue, foreign=" ".join(words))
    return clue


def _separate(identifier: str, splitter: Splitter) -> list[str]:
    words = split_identifier(identifier[-_LONGEST:])
    return [piece for word in words for piece in splitter.identifier(word)]


def _without_shared_prefix(identifiers: list[list[str]]) -> list[list[str]]:
    """In `jobSearch[city]` and `jobSearch[pay]`, the first two words name the form."""
    distinct = {tuple(words) for words in identifiers if words}
    prefixes = Counter(words[:end] for words in distinct for end in range(1, len(words)))
    # Three may be the day, month and year of one date, and two the ends of one range.
    enough = max(4, len(distinct) * 0.7)

    def own_part(words: list[str]) -> list[str]:
        for end in range(len(words) - 1, 0, -1):
            sharing = prefixes[tuple(words[:end])]
            if sharing >= enough or (end >= 3 and sharing == len(distinct) > 1):
                return words[end:]
        return words

    return [own_part(words) for words in identifiers]
