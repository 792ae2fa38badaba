"""From a site's pointers to its sources, by the documents that describe each endpoint."""

import html
from collections.abc import Iterable

from crawler.forms.model import Form
from crawler.net.messages import Reply
from crawler.pages.page import Page
from crawler.pages.parse import parse_page
from crawler.protocols import oai, ogc, opds, openapi, opensearch, sru
from crawler.protocols.documents import json_links, members, name_of, parse_json, parse_xml
from crawler.protocols.endpoints import on_site
from crawler.protocols.model import XML, Describing, Pointer, Wanted
from crawler.protocols.pointers import kind_at

_MOST_OF_A_KIND = 4  # a site has one or two, though some name theirs anew on each page
_MOST_DOCUMENTS = 40
_ACCEPT = {"openapi": openapi.ACCEPT, "opds": opds.ACCEPT}
_MEDIA_TYPES = ("xml", "json", "yaml", "openapi")


class EndpointFinder:
    """One site's. It asks for no document twice, and for only so many."""

    def __init__(self) -> None:
        self._followed: set[Pointer] = set()
        self._replies: dict[str, Reply | None] = {}

    def is_new(self, pointer: Pointer) -> bool:
        """Whether it is still worth following. Hints cannot use up the room for declarations."""
        alike = [
            each.url
            for each in self._followed
            if (each.kind, each.is_declared) == (pointer.kind, pointer.is_declared)
        ]
        return pointer.url not in alike and len(alike) < _MOST_OF_A_KIND

    def follow(self, pointer: Pointer, page_url: str) -> Describing[list[Form]]:
        """The sources that it leads to."""
        self._followed.add(pointer)
        steps, reply = _describe(pointer, page_url), None
        while True:
            try:
                wanted = steps.send(reply)
            except StopIteration as end:
                return list(end.value)
            if wanted.url not in self._replies and len(self._replies) < _MOST_DOCUMENTS:
                self._replies[wanted.url] = yield wanted
            reply = self._replies.get(wanted.url)


def own_pointer(reply: Reply) -> Pointer | None:
    """For an address that was given as a page, and answered with data: it may be an endpoint."""
    media_type = reply.headers.get("content-type", "").partition(";")[0].lower()
    kind = kind_at(reply.url)
    if reply.is_html or not (kind or any(mark in media_type for mark in _MEDIA_TYPES)):
        return None
    kind = kind or ("ogc-api" if ogc.COLLECTIONS.match(reply.url) else "openapi")
    return Pointer(reply.url, kind, is_declared=True)


def stand_in_page(url: str, forms: Iterable[Form]) -> Page:
    """What an endpoint says of itself, for those who judge a site or a form by its page."""
    said = [(form.heading, form.endpoint.about if form.endpoint else "") for form in forms]
    escaped = [(html.escape(heading), html.escape(about)) for heading, about in said]
    markup = f"<title>{escaped[0][0]}</title>"
    markup += "".join(f"<h1>{heading}</h1><p>{about}</p>" for heading, about in escaped)
    return parse_page(url, markup.encode(), {"content-type": "text/html; charset=utf-8"})


def _describe(pointer: Pointer, page_url: str) -> Describing[list[Form]]:
    by_address = {"oai-pmh": oai.describe, "sru": sru.describe, "ogc-api": ogc.describe}
    if describe := by_address.get(pointer.kind):
        return (yield from describe(pointer.url, page_url))
    reply = yield Wanted(pointer.url, _ACCEPT.get(pointer.kind, XML))
    # A document is taken for what it is, whatever the pointer promised.
    return (yield from _read(reply, page_url)) if reply else []


def _read(reply: Reply, page_url: str) -> Describing[list[Form]]:
    url, root = reply.url, parse_xml(reply.body)
    if root is None:
        return (yield from _read_json(reply, page_url))
    if (name := name_of(root)) == opensearch.ROOT:
        return opensearch.read_description(root, url, page_url)
    if name in ("feed", "rss"):
        return (yield from opds.describe_feed(root, url, page_url))
    if name == oai.ROOT:
        return (yield from oai.describe(url, page_url))
    return (yield from sru.describe(url, page_url)) if name in sru.ROOTS else []


def _read_json(reply: Reply, page_url: str) -> Describing[list[Form]]:
    if document := openapi.ApiDocument.read(reply.body, reply.url):
        if ogc.is_described_by(document):
            collections = on_site(f"{document.server()}/collections", reply.url)
            return (yield from ogc.describe(collections or "", page_url))
        return document.searches(page_url)
    data = members(parse_json(reply.body))
    for link in json_links(data):
        if link.has("data") and (collections := on_site(link.href, reply.url)):
            return (yield from ogc.describe(collections, page_url))
    return opds.describe_json(data, reply.url, page_url)
