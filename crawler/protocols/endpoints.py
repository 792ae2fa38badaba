"""An endpoint as a `Form`, whose action is a URL template, and the addresses made from it."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from urllib.parse import parse_qsl, quote

from crawler.attributes.words import split_identifier
from crawler.forms.fingerprint import fingerprint
from crawler.forms.model import Endpoint, Field, Form, Kind, Option
from crawler.forms.templates import PLACEHOLDER, resolve_template
from crawler.net.messages import Request
from crawler.net.urls import resolve, site_of
from crawler.resources import word_lists

Values = Mapping[str, str]  # by placeholder

PAGE_SIZE = 50  # asked for where the server states no most
LARGEST_PAGE = 100
MOST_FIELDS = 40

_LONGEST_HEADING = 200
_LONGEST_ABOUT = 1000
_NOT_A_LETTER = re.compile(r"[\W_]")


def listed(table: str, key: str) -> list[str]:
    words: str = word_lists("protocols")[table][key]
    return words.split()


def plain_name(name: str) -> str:
    """As the word lists have it: `page[size]` gives `pagesize`."""
    return _NOT_A_LETTER.sub("", name.lower())


def label_for(name: str, stated: str = "") -> str:
    usual: str = word_lists("protocols")["labels"].get(name.lower(), "")
    return usual or stated[:_LONGEST_HEADING] or " ".join(split_identifier(name))


def keyword_field(name: str, *, required: bool = False) -> Field:
    return Field(name, "search", "Keywords", required=required)


def choice_field(name: str, label: str, options: Iterable[tuple[str, str]]) -> Field:
    """`options` are values, each with its text. None of them is chosen."""
    unset = Option("", "Any", selected=True)
    return Field(name, "select", label, options=(unset, *(Option(*each) for each in options)))


def endpoint_form(
    kind: Kind,
    template: str,
    fields: Sequence[Field],
    endpoint: Endpoint,
    page_url: str,
    heading: str,
    charset: str = "utf-8",
) -> Form | None:
    """None unless the template is an http(s) URL on a fixed host."""
    if (action := resolve_template(template, page_url)) is None:
        return None
    action = action.partition("#")[0]
    # Not by its fields: an API's own documents may disagree on them, and it is still one source.
    path, _, query = action.partition("//")[2].removeprefix("www.").partition("?")
    fixed = sorted(pair for pair in query.split("&") if pair and not PLACEHOLDER.search(pair))
    form = Form(
        kind=kind,
        index=None,
        page_url=page_url,
        fingerprint=fingerprint(kind, page_url, "GET", "&".join([path, *fixed]), ()),
        fields=tuple(fields),
        request=Request("GET", action),
        action=action,
        charset=charset,
        heading=heading[:_LONGEST_HEADING],
        search_probability=1.0,
        searchable=True,
        endpoint=replace(endpoint, about=endpoint.about[:_LONGEST_ABOUT]),
    )
    return replace(form, request=Request("GET", expand_action(form, {})))


def expand_action(form: Form, values: Values) -> str:
    """An optional parameter with no value is left out: many servers refuse an empty one."""
    given = {field.name: field.value for field in form.fields} | dict(values)
    required = {field.name for field in form.fields if field.required}

    def filled(text: str) -> str:
        return PLACEHOLDER.sub(
            lambda found: quote(given.get(found[1], ""), "", form.charset, "xmlcharrefreplace"),
            text,
        )

    def is_sent(pair: str) -> bool:
        names = PLACEHOLDER.findall(pair)
        return not names or any(given.get(name) or name in required for name in names)

    path, _, query = form.action.partition("?")
    query = "&".join(filled(pair) for pair in query.split("&") if pair and is_sent(pair))
    return filled(path) + (f"?{query}" if query else "")


def with_placeholders(url: str, parameters: Mapping[str, str]) -> str:
    """`parameters` are templates, such as `{"q": "{q}"}`, or else fixed and safe in a URL."""
    path, _, query = without(url, {name.lower() for name in parameters}).partition("?")
    added = (f"{quote(name, ':')}={value}" for name, value in parameters.items())
    return f"{path}?{'&'.join(filter(None, [query, *added]))}".removesuffix("?")


def with_parameters(url: str, parameters: Mapping[str, str | int]) -> str:
    return with_placeholders(url, {name: quote(str(v), "") for name, v in parameters.items()})


def without(url: str, names: Container[str]) -> str:
    """`names` are in lower case. The other parameters stay just as they were written."""
    path, _, query = url.partition("?")
    kept = (p for p in query.split("&") if p and next(iter(_pairs(p)), "").lower() not in names)
    return f"{path}?{'&'.join(kept)}".removesuffix("?")


def on_site(reference: str, base: str) -> str | None:
    """A server behind a proxy may write its links with the name that it has there."""
    url = resolve(reference, base)
    if url is None or site_of(url) == site_of(base):
        return url
    return resolve("/" + url.split("/", 3)[3].lstrip("/"), base)


def parameter_of(url: str, name: str) -> str:
    return _pairs(url.partition("?")[2]).get(name, "")


def _pairs(query: str) -> dict[str, str]:
    return dict(parse_qsl(query, keep_blank_values=True))
