"""OPDS catalogs of books: version 1 in Atom, and version 2 in JSON."""

from collections.abc import Iterable
from typing import Any

from crawler.forms.model import Endpoint, Field, Form, Kind
from crawler.forms.search_action import without_expansions
from crawler.forms.templates import PLACEHOLDER, resolve_template
from crawler.net.urls import resolve
from crawler.pages.text import Element
from crawler.protocols import opensearch
from crawler.protocols.documents import (
    TypedLink,
    element_links,
    json_links,
    members,
    name_of,
    objects,
    string,
    text_at,
    total_in,
    xml_of,
)
from crawler.protocols.endpoints import MOST_FIELDS, endpoint_form, keyword_field
from crawler.protocols.metadata import identifiers
from crawler.protocols.model import XML, Describing, RecordBatch, Row, Wanted

ACCEPT = "application/atom+xml, application/opds+json"

_KEYWORDS = ("searchTerms", "query")


def describe_feed(root: Element, url: str, page_url: str) -> Describing[list[Form]]:
    """Any Atom or RSS feed may name its search. An OPDS catalog's links say what it is."""
    channel = next(root.iterchildren("{*}channel"), root)
    links = list(element_links(list(channel.iterchildren("{*}link"))))
    is_opds = any("opds" in link.type for link in element_links(list(root.iter("{*}link"))))
    named = (link.href for link in links if link.has("search") and "opensearch" in link.type)
    own = next(filter(None, (resolve(href, url) for href in named)), None)
    found = xml_of((yield Wanted(own, XML))) if own else None
    if own and found is not None and name_of(found) == opensearch.ROOT:
        forms = opensearch.read_description(found, own, page_url, is_opds=is_opds)
        if forms:
            return forms
    kind: Kind = "opds" if is_opds else "opensearch"
    return _templated(kind, links, url, page_url, text_at(channel, "title"))


def describe_json(catalog: dict[str, Any], url: str, page_url: str) -> list[Form]:
    heading = _in_one_language(members(catalog.get("metadata")).get("title"))
    return _templated("opds", json_links(catalog), url, page_url, heading)


def _templated(
    kind: Kind, links: Iterable[TypedLink], url: str, page_url: str, heading: str
) -> list[Form]:
    """The search of a link that is itself a template."""
    for link in links:
        template = resolve_template(without_expansions(link.href.replace("?}", "}")), url)
        names = list(dict.fromkeys(PLACEHOLDER.findall(template or "")))
        if (
            template
            and 0 < len(names) <= MOST_FIELDS
            and link.has("search")
            and "html" not in link.type
        ):
            fields = [keyword_field(n) if n in _KEYWORDS else Field(n, "text", n) for n in names]
            endpoint = Endpoint(link.type.partition(";")[0] or ACCEPT)
            if form := endpoint_form(kind, template, fields, endpoint, page_url, heading):
                return [form]
    return []


def read_publications(feed: dict[str, Any]) -> RecordBatch | None:
    """None unless it is an OPDS 2 feed. One with no results may have no list at all."""
    total = total_in(members(feed.get("metadata")).get("numberOfItems"))
    holders = [each for each in (feed, *objects(feed.get("groups"))) if "publications" in each]
    if not holders and total is None:
        return None
    rows = [_row(each) for holder in holders for each in objects(holder["publications"])]
    following = (link.href for link in json_links(feed) if link.has("next"))
    return RecordBatch(rows, total, next(following, None))


def _row(publication: dict[str, Any]) -> Row:
    about = members(publication.get("metadata"))
    links = sorted(
        json_links(publication), key=lambda link: ("html" not in link.type, not link.has("self"))
    )
    identifier = string(about.get("identifier"))
    row = {name: value for name, value in about.items() if name not in ("@type", "identifier")}
    row |= {name: _in_one_language(about[name]) for name in ("title", "subtitle") if name in about}
    row |= identifiers([identifier]) | {"id": identifier}
    image = next(iter(objects(publication.get("images"))), {}).get("href")
    return row | {"image": image} | ({"url": links[0].href} if links else {})


def _in_one_language(text: Any) -> str:
    return string(next(iter(members(text).values()), text))
