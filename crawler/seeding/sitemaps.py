"""Sitemaps, in each form that sitemaps.org allows: XML, an index, a feed or text; maybe gzipped."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from html import unescape
from io import BytesIO, TextIOWrapper
from itertools import islice
from typing import Any, TextIO

from lxml import etree
from w3lib.encoding import read_bom

from crawler.net.bodies import GZIP_MAGIC, check_size, decompress
from crawler.net.urls import resolve
from crawler.settings import Settings

MAX_ENTRIES = 50_000  # the protocol's own limit

_BODIES = 5  # the protocol's 50 MiB, at the default limit on a body
_MOST_MARKUP = 40 * MAX_ENTRIES  # tags, attributes and references, each of which costs a call
_CHUNK = 2**16
_ENTRIES = frozenset({"url", "sitemap", "item", "entry"})
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")


@dataclass(frozen=True)
class Sitemap:
    pages: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()


def max_sitemap_bytes(settings: Settings) -> int:
    return _BODIES * settings.max_body_bytes


def read_sitemap(body: bytes, url: str, settings: Settings) -> Sitemap:
    """The URLs that a sitemap lists. Anything else, such as an error page, lists none.

    Raises `FetchError` for damaged gzip, and `RefusedError` past `max_sitemap_bytes`.
    """
    most = max_sitemap_bytes(settings)
    if body.startswith(GZIP_MAGIC):
        body = decompress(body, "gzip", url, most)
    check_size(len(body), url, replace(settings, max_body_bytes=most))
    text = TextIOWrapper(BytesIO(body), read_bom(body)[0] or "utf-8", errors="replace")
    opening = text.read(_CHUNK).lstrip("\ufeff \t\n")
    if opening[:4].lower() == "http":
        lines = (opening + text.readline()).split("\n")
        lines += islice(text, max(0, MAX_ENTRIES - len(lines)))
        return Sitemap(_urls(lines, None, settings))
    found = _read_xml(opening, text)
    return Sitemap(_urls(found.pages, url, settings), _urls(found.sitemaps, url, settings))


class _Locations:
    """A parser's target, so that no tree is built."""

    def __init__(self) -> None:
        self.pages: list[str] = []
        self.sitemaps: list[str] = []
        self.count = 0
        self.unread_attributes = 0  # at most; the parser holds them until their tag ends
        self._depth = 0
        self._entry_depth = -1  # of an entry whose location has not come yet
        self._listed = self.pages
        self._text: list[str] | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        self.unread_attributes = 0
        name = tag.rpartition("}")[2]
        if name in _ENTRIES:
            if self._entry_depth < 0:
                self._entry_depth = self._depth
                self._listed = self.sitemaps if name == "sitemap" else self.pages
        elif (
            self._depth == self._entry_depth + 1
            and name in ("loc", "link")
            and attributes.get("rel", "alternate") == "alternate"
            and not attributes.get("hreflang")
        ):
            # In an attribute, libxml2 hands over `&amp;` as `&#38;`.
            self._text = [attributes.get("href", "").replace("&#38;", "&")]

    def data(self, text: str) -> None:
        if self._text is not None:
            self._text.append(text)

    def end(self, _tag: str) -> None:
        if self._text is not None and self.count < MAX_ENTRIES:
            self._listed.append(_REFERENCE.sub(lambda r: unescape(r[0]), "".join(self._text)))
            self.count += 1
        if self._text is not None or self._depth == self._entry_depth:
            self._text, self._entry_depth = None, -1
        self._depth -= 1

    def close(self) -> None:
        pass


def _read_xml(chunk: str, rest: TextIO) -> _Locations:
    """What came before any damage is still good.

    After one bare `&`, libxml2 drops every later `&amp;`. So each `&` is escaped, and the
    references that were meant as such are read afterwards.
    """
    found = _Locations()
    target: Any = found  # the stubs ask for callbacks that lxml does not
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, target=target)
    markup = 0
    with suppress(etree.XMLSyntaxError, UnicodeDecodeError):
        while chunk and found.count < MAX_ENTRIES and markup < _MOST_MARKUP:
            markup += sum(map(chunk.count, "<=&"))
            found.unread_attributes += chunk.count("=")
            if found.unread_attributes > _CHUNK:
                return found
            parser.feed(chunk.replace("&", "&amp;").encode())
            chunk = rest.read(_CHUNK)
        parser.close()
    return found


def _urls(references: Iterable[str], base: str | None, settings: Settings) -> tuple[str, ...]:
    most = settings.max_url_length
    urls = (resolve(text, base) for text in map(str.strip, references) if 0 < len(text) <= most)
    return tuple(dict.fromkeys(url for url in urls if url and len(url) <= most))
