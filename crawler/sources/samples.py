"""Values to try in a form when nobody has said what to search for."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from datetime import date, timedelta
from itertools import chain
from typing import NamedTuple

from wordfreq import top_n_list

from crawler.attributes.field_words import FILLER, PROMPTS
from crawler.attributes.model import Reading
from crawler.attributes.topics import builtin_topics
from crawler.attributes.words import split_words, stem, stems
from crawler.forms.model import Field, Option
from crawler.resources import word_lists
from crawler.sources.criteria import fields_of, is_box, keyword_box, open_fields, scopes
from crawler.text import fold

# They arrange the results, or say how to read another field, and select no records.
PRESENTATION = frozenset({"sort", "page_size", "match", "search_field", "excluded_words"})

_STOP_WORDS = 100
_WORDS_OF_A_TEXT = 12
_WIDEST = word_lists("searches")["widest"].split()
_DAYS_AHEAD = 30


def main_box(reading: Reading) -> Field | None:
    """The box that takes the widest range of words."""
    texts = (a for a in reading.attributes if a.type == "text" and a.name not in PRESENTATION)
    ordered = sorted(texts, key=lambda attribute: attribute.name != "title")
    boxes = (field for attribute in ordered for field, _ in fields_of(reading.form, attribute))
    return keyword_box(reading) or next(filter(is_box, boxes), None)


def real_options(field: Field) -> list[Option]:
    """Without "Any" and "Please choose"."""
    return [o for o in field.options if o.value and PROMPTS.isdisjoint(stems(o.text)[:1])]


def selecting_fields(reading: Reading) -> list[Field]:
    """The lists whose choice may select records."""
    idle = {name for a in reading.attributes if a.name in PRESENTATION for name in a.fields}
    idle |= {scope.chooser.name or "" for scope in scopes(reading)}
    fields = open_fields(reading.form)
    return [f for f in fields if f.name and f.name not in idle and real_options(f)]


class NarrowedList(NamedTuple):
    name: str
    chosen: Option  # by the site
    wide: Option  # its "Any"


def narrowed_lists(reading: Reading, given: Container[str]) -> Iterator[NarrowedList]:
    """The lists that offer "Any" but open on a narrower choice, unless a value is `given`."""
    for each in selecting_fields(reading):
        real = real_options(each)
        wide = sorted((o for o in each.options if o not in real), key=lambda o: bool(o.value))
        chosen = next((o for o in real if o.selected), None)
        is_open = each.name not in given and not any(o.selected for o in wide)
        if each.name and chosen and wide and is_open:
            yield NarrowedList(each.name, chosen, wide[0])


def required_criteria(reading: Reading) -> dict[str, str]:
    """A choice or a date for each one that the form insists on."""
    criteria = {}
    day = date.today() + timedelta(_DAYS_AHEAD)
    for attribute in (each for each in reading.attributes if each.required):
        fields = [field for field, _ in fields_of(reading.form, attribute)]
        if attribute.type == "date":
            criteria[attribute.name] = day.isoformat()
            day += timedelta(7)  # a return follows its departure
        elif attribute.type == "choice" and fields and (options := real_options(fields[0])):
            criteria[attribute.name] = options[0].value
    return criteria


def mentions(text: str, typed: Iterable[str]) -> bool:
    """Whether a text has any of the words that were typed, in any of their forms."""
    folded = fold(text)
    return any(stem(word) in folded for each in typed for word in split_words(each))


def words_of(text: str) -> set[str]:
    """As they are spelled, since a site may not fold accents."""
    words = "".join(char if char.isalpha() else " " for char in text.lower()).split()
    return {word for word in words if 2 + word.isascii() <= len(word) <= 24}


def likely_words(reading: Reading, texts: Iterable[str]) -> Iterator[str]:
    """Words that a source may have records for, each once. `texts` are read only as needed.

    A site's own words lead, but take turns with others: they may all be those of its menus.
    """
    common = top_n_list("en", 1000)
    stop_words = set(common[:_STOP_WORDS])
    own = (word for text in texts for word in _commonest(text, stop_words))
    topical = [
        w for each in builtin_topics() if each.name == reading.topic for w in each.vocabulary
    ]
    general = chain(_WIDEST, (word for word in common[_STOP_WORDS:] if word[2:]))
    seen: set[str] = set()
    turns = [own, own, iter(topical), general]
    while turns:
        words = turns.pop(0)
        if (word := next((each for each in words if each not in seen), None)) is not None:
            seen.add(word)
            turns.append(words)
            yield word


def _commonest(text: str, stop_words: Container[str]) -> list[str]:
    counts = Counter(word for part in text.split() for word in sorted(words_of(part)))
    words = (word for word, _ in counts.most_common())
    return [w for w in words if w not in stop_words and stem(w) not in FILLER][:_WORDS_OF_A_TEXT]
