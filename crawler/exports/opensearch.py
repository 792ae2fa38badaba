"""OpenSearch 1.1 descriptions, by which browsers and portals add a search engine."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from lxml.builder import ElementMaker
from lxml.etree import tostring

from crawler.catalog.model import Entry
from crawler.exports.calls import expressed, printable, result_type, summary, url_template
from crawler.exports.formats import LeftOut
from crawler.forms.encoding import standard_name

_NAMESPACE = "http://a9.com/-/spec/opensearch/1.1/"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_HYPHEN_PAIR = re.compile("-(?=-)")  # it would end a comment
_E = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})


def files(entries: Iterable[Entry], left_out: list[LeftOut]) -> Iterator[tuple[str, str]]:
    """A document describes one search, so each form has a file."""
    return expressed(
        entries, lambda entry: (f"form-{entry.id}.xml", _DECLARATION + _describe(entry)), left_out
    )


def render(entries: Iterable[Entry], left_out: list[LeftOut]) -> Iterator[str]:
    """One form's document or, where one stream must hold several, a list of them."""
    descriptions = expressed(entries, _describe, left_out)
    first = list(islice(descriptions, 2))
    yield _DECLARATION
    if len(first) == 1:
        yield first[0]
    else:
        yield from chain(["<descriptions>\n"], first, descriptions, ["</descriptions>\n"])
    for form in left_out:
        yield f"<!-- {_HYPHEN_PAIR.sub('%2D', printable(str(form)))} -->\n"


def _describe(entry: Entry) -> str:
    number = f" {entry.id}"  # one site can have several forms
    description = _E.OpenSearchDescription(
        _E.ShortName(entry.site[: 16 - len(number)] + number),
        _E.Description(printable(summary(entry))[:1024]),
        _E.InputEncoding(standard_name(entry.reading.form.charset)),
        _E.Url(type=result_type(entry), template=url_template(entry, "{searchTerms}")),
    )
    return tostring(description, encoding="unicode", pretty_print=True)
