"""OGC API Features and Records: each collection's items are a source."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from crawler.forms.model import Field, Form
from crawler.protocols import openapi
from crawler.protocols.documents import (
    TypedLink,
    items,
    json_links,
    json_of,
    members,
    objects,
    string,
    total_in,
)
from crawler.protocols.endpoints import (
    LARGEST_PAGE,
    Values,
    endpoint_form,
    on_site,
    with_placeholders,
)
from crawler.protocols.model import JSON, Describing, RecordBatch, Row, Wanted
from crawler.protocols.openapi import ApiDocument, ApiParameter

COLLECTIONS = re.compile(r"([^?]*)/collections(/[^/?]+)?(?:/items(?:\.\w+)?)?/?(?:\?|$)")
CONFORMANCE = re.compile(r"/conformance/?(?:\?.*)?$")  # which every such API has beside them

_GEOJSON = "application/geo+json"
_ITEMS = re.compile(r".*/collections/([^/]+)/items")
_FROM, _TO = "date_from", "date_to"
_MOST_COLLECTIONS = 50


def describe(url: str, page_url: str) -> Describing[list[Form]]:
    """`url` is that of the collections, of one of them, of its items, or of `conformance`."""
    if not (place := COLLECTIONS.match(CONFORMANCE.sub("/collections", url))):
        return []
    root, only = place[1], place[2] or ""
    listing = json_of((yield Wanted(f"{root}/collections{only}", JSON)))
    collections = objects([listing] if only else listing.get("collections"))
    collections = [each for each in collections if _items_url(each, root)][:_MOST_COLLECTIONS]
    if not collections:
        return []
    landing = json_of((yield Wanted(f"{root}/", JSON)))
    address = _linked(json_links(landing), "service-desc", f"{root}/")
    reply = (yield Wanted(address, openapi.ACCEPT)) if address else None
    document = ApiDocument.read(reply.body, reply.url) if reply else None
    forms = []
    for collection in collections:
        name = string(collection.get("id"))
        parameters = _stated_parameters(document, name.__eq__)
        if parameters is None:
            parameters = _stated_parameters(document, lambda each: each.startswith("{")) or []
            if address := _linked(json_links(collection), "queryables", f"{root}/"):
                parameters += _queryables(
                    json_of((yield Wanted(address, "application/schema+json")))
                )
        forms.append(_form(collection, _items_url(collection, root) or "", parameters, page_url))
    return list(filter(None, forms))


def is_described_by(document: ApiDocument) -> bool:
    return "/conformance" in document.paths and any(map(_ITEMS.fullmatch, document.paths))


def _linked(links: Iterable[TypedLink], relation: str, base: str) -> str | None:
    """The address of its JSON, on this site."""
    found = (
        link for link in links if link.has(relation) and not re.search("html|ld.json", link.type)
    )
    best = min(found, key=lambda link: "json" not in link.type, default=None)
    return on_site(best.href, base) if best else None


def _items_url(collection: dict[str, Any], root: str) -> str | None:
    """None for a collection of maps, tiles or coverages."""
    links = list(json_links(collection))
    geojson = (link for link in links if link.type.startswith((_GEOJSON, JSON)))
    return _linked(geojson, "items", f"{root}/")


def _stated_parameters(
    document: ApiDocument | None, is_named: Callable[[str], bool]
) -> list[ApiParameter] | None:
    for path in document.paths if document else ():
        if document and (found := _ITEMS.fullmatch(path)) and is_named(found[1]):
            return document.parameters(path)
    return None


def _queryables(schema: dict[str, Any]) -> list[ApiParameter]:
    stated = (
        ApiParameter(string(n), members(v)) for n, v in members(schema.get("properties")).items()
    )
    return [
        each
        for each in stated
        if each.name and each.type in ("string", "integer", "number", "boolean")
    ]


def _form(
    collection: dict[str, Any], url: str, stated: list[ApiParameter], page_url: str
) -> Form | None:
    # The standard's own parameters, which a server must take whether or not it lists them.
    own = {"limit": ApiParameter("limit", {"maximum": LARGEST_PAGE})}
    if collection.get("itemType") == "record":
        own["q"] = ApiParameter("q", {})
    own |= {each.name: each for each in stated if each.schema or each.name not in own}
    own.pop("datetime", None)
    own["bbox"] = ApiParameter("bbox", {})
    template, fields, endpoint = openapi.read_parameters(url, list(own.values()))
    if "temporal" in members(collection.get("extent")):  # or else any span matches every item
        template = with_placeholders(template, {"datetime": "{datetime}"})
        fields += [Field(_FROM, "date", "Date from"), Field(_TO, "date", "Date to")]
    endpoint = replace(
        endpoint,
        accept=f"{_GEOJSON}, {JSON}",
        offset="",  # the standard pages by links
        page="",
        cursor="",
        about=string(collection.get("description")),
    )
    heading = string(collection.get("title") or collection.get("id"))
    return endpoint_form("ogc-api", template, fields, endpoint, page_url, heading)


def query_values(_: Form, values: Values) -> Values:
    low, high = values.get(_FROM), values.get(_TO)
    span = f"{low + 'T00:00:00Z' if low else '..'}/{high + 'T23:59:59Z' if high else '..'}"
    return {**values, "datetime": span if low or high else ""}


def read_features(reply: dict[str, Any], url: str) -> RecordBatch | None:
    """None unless it is a GeoJSON feature collection."""
    if not isinstance(features := reply.get("features"), list):
        return None
    links = (link for link in json_links(reply) if link.has("next") and "html" not in link.type)
    following = next((link.href for link in links), None)
    rows = [_row(feature, url) for feature in objects(features)]
    return RecordBatch(rows, total_in(reply.get("numberMatched")), following)


def _row(feature: dict[str, Any], url: str) -> Row:
    row, identifier = dict(members(feature.get("properties"))), string(feature.get("id"))
    time = members(feature.get("time"))
    if (
        date := time.get("date")
        or time.get("timestamp")
        or next(iter(items(time.get("interval"))), None)
    ):
        row.setdefault("date", date)
    geometry = members(feature.get("geometry"))
    if geometry.get("type") == "Point":
        row = (
            row
            | dict(zip(("longitude", "latitude"), items(geometry.get("coordinates")), strict=False))
            | row
        )
    if not identifier:
        return row
    own = next((link.href for link in json_links(feature) if link.has("self")), None)
    address = own or f"{url.partition('?')[0].rstrip('/')}/{quote(identifier, '')}"
    return {"url": address} | row | {"id": identifier}
