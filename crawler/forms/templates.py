"""A search that a site declares as a URL template, such as `/find?q={words}`."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from crawler.forms.fingerprint import action_template, fingerprint
from crawler.forms.model import Field, Form, Kind
from crawler.net.messages import Request
from crawler.net.urls import origin_of, resolve

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
LONGEST_TEMPLATE = 4000

_MOST_FIELDS = 30
_STAND_IN = "x0placeholder0x"


def declared_form(
    kind: Kind, template: str, base: str, page_url: str, heading: str = "", charset: str = "utf-8"
) -> Form | None:
    """None unless the template is an http(s) URL on a fixed host, with something to fill in."""
    names = PLACEHOLDER.findall(template)
    if not 0 < len(names) <= _MOST_FIELDS or not all(names):
        return None
    if (action := resolve_template(template, base)) is None:
        return None
    url, _, fragment = PLACEHOLDER.sub(_STAND_IN, action).partition("#")
    distinct = list(dict.fromkeys(names))
    fields = tuple(Field(name, "search" if len(distinct) == 1 else "text") for name in distinct)
    return Form(
        kind=kind,
        index=None,
        page_url=page_url,
        fingerprint=fingerprint(kind, page_url, "GET", action_template(url), distinct),
        fields=fields,
        request=expand(action, fields, charset),
        action=action,
        charset=charset,
        heading=heading,
        search_probability=1.0,
        searchable=True,
        needs_browser=_STAND_IN in fragment,
    )


def resolve_template(template: str, base: str) -> str | None:
    """An absolute template. None unless it is an http(s) URL on a fixed host."""
    if len(template) > LONGEST_TEMPLATE:
        return None
    # Resolving would escape the braces.
    reference, mark, fragment = PLACEHOLDER.sub(_STAND_IN, template.strip()).partition("#")
    url = resolve(reference, base)
    if url is None or _STAND_IN in origin_of(url):
        return None
    names, pieces = PLACEHOLDER.findall(template), (url + mark + fragment).split(_STAND_IN)
    if len(pieces) != len(names) + 1:
        return None
    return "".join(f"{a}{{{name}}}" for a, name in zip(pieces, names, strict=False)) + pieces[-1]


def expand(template: str, fields: Sequence[Field], charset: str) -> Request:
    """Put each field's value in place of its `{name}`."""
    values = {f.name: quote(f.value, "", charset, "xmlcharrefreplace") for f in fields}
    return Request("GET", PLACEHOLDER.sub(lambda found: values.get(found[1], ""), template))
