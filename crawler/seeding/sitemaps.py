"""Sitemaps, in each form that sitemaps.org allows: XML, an index, a feed or text; maybe gzipped."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from itertools import islice

from lxml import etree

from crawler.net.bodies import GZIP_MAGIC, check_size, decompress
from crawler.net.urls import resolve
from crawler.settings import Settings

MAX_ENTRIES = 50_000  # the protocol's own limit

_ENTRIES = ("{*}url", "{*}sitemap", "{*}item", "{*}entry")


@dataclass(frozen=True)
class Sitemap:
    pages: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()


def read_sitemap(body: bytes, url: str, settings: Settings) -> Sitemap:
    """The URLs that a sitemap lists. Anything else, such as an error page, lists none.

    Raises `FetchError` for damaged gzip, and `RefusedError` past the limit on a body's size.
    """
    if body.startswith(GZIP_MAGIC):
        body = decompress(body, "gzip", url, settings.max_body_bytes)
    check_size(len(body), url, settings)
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body[:4].lower() == b"http":
        lines = islice(BytesIO(body), MAX_ENTRIES)
        return Sitemap(_urls((line.decode(errors="replace") for line in lines), None, settings))
    pages, sitemaps = _read_xml(body)
    return Sitemap(_urls(pages, url, settings), _urls(sitemaps, url, settings))


def _read_xml(body: bytes) -> tuple[list[str], list[str]]:
    pages: list[str] = []
    sitemaps: list[str] = []
    entries = etree.iterparse(BytesIO(body), tag=_ENTRIES, recover=True, resolve_entities=False)
    try:
        for _, entry in islice(entries, MAX_ENTRIES):
            with suppress(UnicodeDecodeError):  # recovery lets invalid UTF-8 through
                listed = sitemaps if str(entry.tag).endswith("sitemap") else pages
                listed.append(_location(entry))
            entry.clear()
    except (etree.XMLSyntaxError, UnicodeDecodeError):
        pass  # what came before the damage is still good
    return pages, sitemaps


def _location(entry: etree._Element) -> str:
    for child in entry.iterchildren("{*}loc", "{*}link"):
        if child.get("rel", "alternate") == "alternate" and not child.get("hreflang"):
            return child.get("href") or child.text or ""
    return ""


def _urls(references: Iterable[str], base: str | None, settings: Settings) -> tuple[str, ...]:
    urls = (resolve(text.strip(), base) for text in references if text.strip())
    return tuple(dict.fromkeys(url for url in urls if url and len(url) <= settings.max_url_length))
