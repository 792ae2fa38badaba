"""OpenSearch 1.1 descriptions: the files in which sites tell browsers and portals how to search."""

import re

from crawler.forms.encoding import choose_charset, percent_encode, standard_name
from crawler.forms.model import Endpoint, Field, Form, Kind
from crawler.forms.templates import PLACEHOLDER, declared_form, resolve_template
from crawler.pages.text import Element
from crawler.protocols.documents import count_in, text_at
from crawler.protocols.endpoints import (
    MOST_FIELDS,
    PAGE_SIZE,
    choice_field,
    endpoint_form,
    keyword_field,
    label_for,
)

ROOT = "OpenSearchDescription"

_NAMESPACE = "http://a9.com/-/spec/opensearch/1.1/"
_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_DATA_TYPES = ("atom", "rss", "json", "/xml")  # the best first
_TERMS = "searchTerms"
_SPAN = {"start": "Date from", "end": "Date to"}  # of the Time extension
_POSITION_IN_PATH = re.compile(r"[^?]*/\{(?:(startIndex)|(startPage))\}((?:/[^?]*)?)(?:\?|$)")
_MOST_URLS = 20
_LONGEST_NAME = 200


def read_description(
    root: Element, url: str, page_url: str, *, is_opds: bool = False
) -> list[Form]:
    """The searches that it offers by GET: one for a page of results, and one for data."""
    offers = [each for each in root.iterchildren("{*}Url") if _gives_results(each)][:_MOST_URLS]
    pages = (each for each in offers if (each.get("type") or "text/html").startswith(_PAGE_TYPES))
    data = (each for mark in _DATA_TYPES for each in offers if mark in each.get("type", ""))
    charset = choose_charset((each.text or "").strip() for each in root.iter("{*}InputEncoding"))
    heading = text_at(root, "ShortName")[:_LONGEST_NAME]
    page_forms = (
        declared_form("opensearch", _page_template(each, charset), url, page_url, heading, charset)
        for each in ([] if is_opds else pages)
    )
    data_forms = (_data_form(root, each, url, page_url, charset, is_opds) for each in data)
    best = (next(filter(None, forms), None) for forms in (page_forms, data_forms))
    return list(filter(None, best))


def _gives_results(offer: Element) -> bool:
    methods = [value for name, value in offer.items() if name.rpartition("}")[2] == "method"]
    return (
        all(method.upper() == "GET" for method in methods)
        and "results" in (offer.get("rel") or "results").split()
        and "suggestions" not in offer.get("type", "")
    )


def _page_template(offer: Element, charset: str) -> str:
    """With all but the search terms filled in."""
    required = _defaults(offer, charset) | {"count": "20"}

    def fill(name: str) -> str:
        if name.removesuffix("?") == _TERMS:
            return f"{{{_TERMS}}}"
        return percent_encode(required.get(name, ""), charset)

    return PLACEHOLDER.sub(lambda found: fill(found[1]), _template(offer, charset))


def _data_form(
    root: Element, offer: Element, url: str, page_url: str, charset: str, is_opds: bool
) -> Form | None:
    template, defaults = _template(offer, charset), _defaults(offer, charset)
    fields: dict[str, Field] = {}

    def fill(written: str) -> str:
        name, is_required = written.removesuffix("?"), not written.endswith("?")
        if name in defaults and (is_required or name == "count"):
            return percent_encode(defaults[name], charset)
        if name not in defaults and (name == _TERMS or len(fields) < MOST_FIELDS):
            fields.setdefault(name, _field(offer, name, required=is_required))
        return f"{{{name}}}" if name in fields else "{}"  # a parameter that is never sent

    path, _, query = PLACEHOLDER.sub(lambda found: fill(found[1]), template).partition("?")
    pairs = [pair for pair in query.split("&") if not pair.endswith("={}")]
    action = resolve_template(f"{path}?{'&'.join(pairs)}".replace("{}", ""), url)
    if not (action and fields):
        return None
    offset, page = (_parameter(template, name) for name in ("startIndex", "startPage"))
    in_path = None if offset or page else _POSITION_IN_PATH.match(template)
    if in_path:
        offset, page = in_path[1] or "", in_path[2] or ""
    media_type = offer.get("type", "")
    endpoint = Endpoint(
        accept=media_type.partition(";")[0].strip(),
        offset=offset,
        page="" if offset else page,
        first=count_in(defaults["startIndex" if offset else "startPage"]) or 0,
        about=text_at(root, "Description"),
        segment=action.partition("?")[0].count("/") - in_path[3].count("/") if in_path else 0,
    )
    kind: Kind = "opds" if is_opds or "opds" in media_type else "opensearch"
    ordered = sorted(fields.values(), key=lambda field: field.name != _TERMS)
    heading = text_at(root, "ShortName")
    return endpoint_form(kind, action, ordered, endpoint, page_url, heading, charset)


def _field(offer: Element, name: str, *, required: bool) -> Field:
    """Any but the search terms is of an extension, such as `atom:author` or `time:start`."""
    if name == _TERMS:
        return keyword_field(name, required=required)
    prefix, _, local = name.rpartition(":")
    if local in _SPAN and "/time/" in offer.nsmap.get(prefix, f"/{prefix}/"):
        return Field(name, "date", _SPAN[local], required=required)
    label = label_for(local)
    for stated in offer.iterchildren("{*}Parameter"):
        values = list(filter(None, (each.get("value") for each in stated.iter("{*}Option"))))
        if values and stated.get("value", "").strip("{?}") == name:
            return choice_field(name, label, ((value, value) for value in values))
    return Field(name, "text", label, required=required)


def _parameter(template: str, placeholder: str) -> str:
    """The query parameter that takes it."""
    pairs = (pair.partition("=") for pair in template.partition("?")[2].split("&"))
    return next((name for name, _, value in pairs if value.strip("{?}") == placeholder), "")


def _template(offer: Element, charset: str) -> str:
    """With its `Param` elements, and with no prefix on OpenSearch's own parameters."""
    template = offer.get("template", "")
    extra = [
        "=".join(_escaped(each.get(half, ""), charset) for half in ("name", "value"))
        for each in offer.iterchildren("{*}Param", "{*}Parameter")
        if not any(f"{mark}{each.get('name')}=" in template for mark in "?&")
    ]
    if extra:
        template += ("&" if "?" in template else "?") + "&".join(extra)
    for prefix, namespace in offer.nsmap.items():
        if prefix and namespace == _NAMESPACE:
            template = template.replace(f"{{{prefix}:", "{")
    return template


def _defaults(offer: Element, charset: str) -> dict[str, str]:
    return {
        "count": str(PAGE_SIZE),
        "startIndex": offer.get("indexOffset", "1"),
        "startPage": offer.get("pageOffset", "1"),
        "language": "*",
        "inputEncoding": standard_name(charset),
        "outputEncoding": "UTF-8",
    }


def _escaped(value: str, charset: str) -> str:
    return value if PLACEHOLDER.search(value) else percent_encode(value, charset)
