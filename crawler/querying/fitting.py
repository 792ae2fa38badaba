"""How much of a query a form can take."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass

from crawler.attributes.lexicon import lexicon_of
from crawler.attributes.model import KEYWORDS, Reading
from crawler.attributes.topics import Topic
from crawler.errors import InputError
from crawler.sources.criteria import find_attribute, find_scopes, keyword_box, meanings
from crawler.sources.filling import fill

AS_KEYWORDS = "It has no field for that, so the value was searched for as keywords."


@dataclass(frozen=True)
class CriteriaFit:
    criteria: Mapping[str, list[str]]  # to ask the form with
    not_taken: Mapping[str, str]  # each criterion, and why


def offers(reading: Reading, name: str) -> bool:
    return bool(find_attribute(reading, name) or find_scopes(reading, name))


def free_text_of(topic: Topic, text_fields: Iterable[str] = ()) -> set[str]:
    """The attributes whose values could be searched for as keywords."""
    names = {*text_fields, *(each.name for each in topic.attributes if not each.values)}
    holds = lexicon_of(topic).holds
    return {name for name in names if holds.get(name) in (None, "anything", "place")}


def fit(
    reading: Reading, criteria: Mapping[str, list[str]], free_text: Container[str]
) -> CriteriaFit:
    """A `free_text` criterion with no field of its own can still be searched for as keywords."""
    taken: dict[str, list[str]] = {}
    not_taken = {}
    for name, values in criteria.items():
        if not offers(reading, name):
            not_taken[name] = "It does not ask for that."
            continue
        try:
            fill(reading, taken | {name: values})
        except InputError as error:
            not_taken[name] = str(error)
        else:
            taken[name] = values
    for name in not_taken if keyword_box(reading) else ():
        is_words = any(each in free_text for each in meanings(name, reading.topic))
        if is_words and not offers(reading, name) and ".." not in "".join(criteria[name]):
            loosened = taken | {KEYWORDS: [*taken.get(KEYWORDS, ()), *criteria[name]]}
            try:
                fill(reading, loosened)
            except InputError:  # another criterion has the box
                continue
            taken = loosened
            not_taken[name] = AS_KEYWORDS
    return CriteriaFit(taken, not_taken)
