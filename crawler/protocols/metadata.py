"""A record in Dublin Core, MARCXML, MODS or another XML schema, as a row with the common names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from crawler.pages.text import Element
from crawler.protocols.documents import name_of, text_at, text_of
from crawler.protocols.model import Row

_DUBLIN_CORE = {"creator": "author", "abstract": "summary", "description": "summary"}
_DATES = ("issued", "date", "created")  # the best first
# The tags of a MARC 21 bibliographic record, and the subfields that are read from them.
_MARC = {
    "title": ("245", "abnp"),
    "author": ("100 110 111 700 710", "ab"),
    "summary": ("520", "a"),
    "date": ("264 260", "c"),
    "publisher": ("264 260", "b"),
    "edition": ("250", "a"),
    "subject": ("600 610 650 651 653", "a"),
    "series": ("490", "a"),
    "isbn": ("020", "a"),
    "issn": ("022", "a"),
    "identifier": ("024", "a"),
    "url": ("856", "u"),
}
_MODS = {
    "author": "name/namePart",
    "summary": "abstract",
    "date": "originInfo/dateIssued",
    "publisher": "originInfo/publisher",
    "subject": "subject/topic",
    "identifier": "identifier",
    "url": "location/url",
    "id": "recordInfo/recordIdentifier",
}
_SINGLE = ("id", "title", "date", "url", "isbn")
_PUNCTUATION = re.compile(r"\s?[/:;,=]$|(?<=\w{3})\.$")  # ISBD's, which leads to the next part
_SORTING_MARKS = re.compile("[\x88\x89\x98\x9c]|<<|>>")  # round an article that is not sorted by
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_ISBN = re.compile(r"(?:urn:)?isbn\W*([\d -]{9,17}[\dx])|(97[89][\d-]{10,14})$", re.IGNORECASE)
_DOI = re.compile(r"\b10\.\d{4,9}/\S+")
_MOST_VALUES = 500


def read_metadata(record: Element) -> Row:
    """`record` is the schema's root element, or an element that holds it."""
    if (field := next(record.iter("{*}datafield"), None)) is not None:
        values = _marc(next(field.iterancestors()))
    elif (mods := next(record.iter("{*}mods"), None)) is not None:
        values = _mods(mods)
    else:
        values = _by_element_name(record)
    values = {name: list(dict.fromkeys(filter(None, texts))) for name, texts in values.items()}
    row: Row = {
        name: texts[0] if name in _SINGLE else "; ".join(texts)
        for name, texts in values.items()
        if texts
    }
    return identifiers(values.get("identifier", ())) | row


def identifiers(texts: Iterable[str]) -> Row:
    """Those that are an address, an ISBN or a DOI."""
    row: Row = {}
    for text in texts:
        if text.startswith(("http://", "https://")):
            row.setdefault("url", text)
        if isbn := _ISBN.match(text):
            row.setdefault("isbn", isbn[1] or isbn[2])
        if doi := _DOI.search(text):
            row.setdefault("doi", doi[0])
    return row


def _by_element_name(record: Element) -> dict[str, list[str]]:
    """Dublin Core's names are also the likeliest in a schema that we do not know."""
    values: defaultdict[str, list[str]] = defaultdict(list, title=[])
    for element in islice(record.iter("{*}*"), _MOST_VALUES):
        if (element.text or "").strip():
            name = name_of(element)
            values[_DUBLIN_CORE.get(name, name)].append(text_of(element))
    # A repository adds the times at which it took the record in. The work's own date is earlier.
    dates = [sorted(values.pop(name, []), key=lambda text: "T" in text) for name in _DATES]
    values.pop("id", None)  # of any of its parts
    return values | {"date": [text for texts in dates for text in texts]}


def _marc(record: Element) -> dict[str, list[str]]:
    fields: defaultdict[str, list[Element]] = defaultdict(list)
    for field in islice(record.iterchildren("{*}*"), _MOST_VALUES):
        fields[field.get("tag", "")].append(field)

    def texts(tags: str, codes: str) -> Iterator[str]:
        for field in (field for tag in tags.split() for field in fields[tag]):
            parts = (text_of(each) for each in field if each.get("code", "?") in codes)
            text = _SORTING_MARKS.sub("", " ".join(parts))
            yield text if codes == "u" or tags == "520" else _PUNCTUATION.sub("", text)

    values = {name: list(texts(*place)) for name, place in _MARC.items()}
    coded = "".join(each.text or "" for each in fields["008"][:1])
    years = _YEAR.findall(" ".join([*values["date"], coded[7:11]]))
    return values | {
        "id": [text_of(each) for each in fields["001"]],
        "date": years,
        "language": [coded[35:38].strip(" |")],
    }


def _mods(record: Element) -> dict[str, list[str]]:
    parts = (text_at(record, "titleInfo", name) for name in ("nonSort", "title", "subTitle"))
    return {"title": [" ".join(filter(None, parts))]} | {
        name: [text_of(each) for each in record.iterfind("{*}" + path.replace("/", "/{*}"))]
        for name, path in _MODS.items()
    }
