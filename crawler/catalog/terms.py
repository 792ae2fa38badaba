"""What the full-text index holds for a form.

Words are split and stemmed here, so both stores find the same forms. Filters are terms too,
which lets the index alone answer a search. Stored indexes hold these spellings: a change to them
needs a migration that files every form again.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from urllib.parse import unquote

from crawler.attributes.model import Reading
from crawler.attributes.words import split_identifier, stem, stems
from crawler.catalog.model import Entry

_MAX_LETTERS = 60
_MAX_WORDS = 3000  # of one form: a list of every town or airport ends here
_MAX_MAIN_WORDS = 80

# Chinese, Japanese and Thai put no spaces between words.
_UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+)")


@dataclass(frozen=True)
class IndexEntry:
    terms: list[str]
    main: str  # the words that say most about the form, with repeats, for ranking
    facets: str  # what the form counts under: "facet value", one to a line


def words_of(text: str) -> list[str]:
    if text.isascii():
        return [word[:_MAX_LETTERS] for word in stems(text)]
    words = []
    for word in stems(text):
        for position, part in enumerate(_UNSPACED.split(word)):
            if position % 2:
                words += [*part, *(part[i : i + 2] for i in range(len(part) - 1))]
            elif part:
                words.append(part[:_MAX_LETTERS])
    return words


def main_term(word: str) -> str:
    return f"_{word}"


def filter_term(facet: str, value: object) -> str:
    """`Authors` and `author` name one attribute. A topic's facet is `named`, and is exact."""
    name = " ".join(stems(str(value))) if facet == "attribute" else value
    return "__" + blake2b(ascii((facet, name)).encode(), digest_size=8).hexdigest()


def document_of(entry: Entry, others: Mapping[str, Reading]) -> IndexEntry:
    """`others` are the readings of those topics that name the form's fields otherwise."""
    attributes = entry.reading.names
    about = [*entry.topics, entry.site, *attributes, entry.reading.form.heading, entry.title]
    leading = words_of(" ".join(about))
    main = leading[:_MAX_MAIN_WORDS]
    words = list(dict.fromkeys([*leading, *_other_words(entry)]))[:_MAX_WORDS]
    also = [(topic, name) for topic, reading in others.items() for name in reading.names]
    facets = [
        *(("topic", name) for name in entry.topics),
        *(("attribute", name) for name in attributes),
        *((f"attribute/{topic}", name) for topic, name in also),
        ("site", entry.site),
    ]
    filters = [
        *(("named", name) for name in entry.topics),
        *(("attribute", name) for name in (*attributes, *(name for _, name in also))),
        ("site", entry.site),
        ("site", re.sub(r":\d+$", "", entry.site)),
        ("status", entry.status),
        ("queryable", entry.obstacle is None),
        ("form", True),  # a search with no condition still needs a term
    ]
    return IndexEntry(
        terms=sorted({*words, *map(main_term, main), *(filter_term(*each) for each in filters)}),
        main=" ".join(main),
        facets="\n".join(f"{facet} {' '.join(value.split())}" for facet, value in facets),
    )


def _other_words(entry: Entry) -> Iterator[str]:
    form = entry.reading.form
    asked = [field for field in form.fields if field.asks and field.searches]
    yield from words_of(unquote(form.page_url.partition("://")[2]))
    for attribute in entry.reading.attributes:
        yield from words_of(" ".join(attribute.user_view + attribute.programmer_view))
    for field in asked:
        yield from words_of(f"{field.label} {field.placeholder} {field.group} {field.name or ''}")
        yield from (stem(word)[:_MAX_LETTERS] for word in split_identifier(field.name or ""))
    for field in sorted(asked, key=lambda field: len(field.options)):
        yield from words_of(" ".join(option.text for option in field.options))
