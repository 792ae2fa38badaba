"""Which kind of source a catalogued form is."""

from crawler.forms.model import Form, Kind
from crawler.sources.base import Source
from crawler.sources.browser_form import BrowserFormSource
from crawler.sources.oai import OaiSource
from crawler.sources.protocol import OgcSource, ProtocolSource
from crawler.sources.sru import SruSource

_PROTOCOLS: dict[Kind, type[Source]] = {
    "oai-pmh": OaiSource,
    "ogc-api": OgcSource,
    "sru": SruSource,
}


def kind_of(form: Form) -> type[Source]:
    if form.endpoint:
        return _PROTOCOLS.get(form.kind, ProtocolSource)
    return BrowserFormSource
