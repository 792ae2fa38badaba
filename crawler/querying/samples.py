"""Values to try in a form when nobody has said what to search for."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta

from wordfreq import top_n_list

from crawler.attributes.field_words import FILLER, PROMPTS
from crawler.attributes.model import Reading
from crawler.attributes.words import stem, stems
from crawler.forms.model import Field, Option
from crawler.querying.criteria import fields_of, is_box, keyword_box, open_fields, scopes

# They arrange the results, or say how to read another field, and select no records.
PRESENTATION = frozenset({"sort", "page_size", "match", "search_field", "excluded_words"})

_STOP_WORDS = 100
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


def words_of(text: str) -> set[str]:
    """As they are spelled, since a site may not fold accents."""
    words = "".join(char if char.isalpha() else " " for char in text.lower()).split()
    return {word for word in words if 2 + word.isascii() <= len(word) <= 24}


def likely_words(texts: Iterable[str]) -> list[str]:
    """The commonest words of some texts, and then those of English, without stop words."""
    common = top_n_list("en", 1000)
    counts = Counter(word for text in texts for part in text.split() for word in words_of(part))
    words = [word for word, _ in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))]
    empty = set(common[:_STOP_WORDS])
    found = dict.fromkeys([*words[:200], *common])
    return [word for word in found if word not in empty and stem(word) not in FILLER and word[2:]]
