"""The request that asks an endpoint for the first page of a search."""

from collections.abc import Mapping, Sequence

from crawler.forms.model import Form
from crawler.net.messages import Request
from crawler.protocols import ogc, sru
from crawler.protocols.endpoints import expand_action

_JOINED = {"sru": sru.query_values, "ogc-api": ogc.query_values}  # several fields, one parameter


def endpoint_request(form: Form, values: Mapping[str, Sequence[str]]) -> Request:
    """`values` are by field name."""
    given: Mapping[str, str] = {name: " ".join(texts).strip() for name, texts in values.items()}
    if join := _JOINED.get(form.kind):
        given = join(form, given)
    return Request("GET", expand_action(form, given))
