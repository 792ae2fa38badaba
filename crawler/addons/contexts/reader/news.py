"""An interest's links and forms as an Atom feed (RFC 4287)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, indent, tostring

from crawler.addons.contexts.linkbase.model import Context, FiledLink
from crawler.catalog.model import Entry
from crawler.exports.atom import add_element
from crawler.rows import timestamp


@dataclass(frozen=True)
class _Item:
    kind: str
    key: str
    title: str
    url: str
    summary: str
    at: datetime


def news_feed(
    interest: Context,
    links: Sequence[FiledLink],
    forms: Sequence[Entry],
    feed_url: str,
    in_reader: Callable[[str], str],
) -> bytes:
    """A link's entry opens in the reader, at the absolute address that `in_reader` gives."""
    items = sorted([*map(_link, links), *map(_form, forms)], key=lambda i: i.at, reverse=True)
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    add_element(feed, "id", uuid5(NAMESPACE_URL, feed_url).urn)
    add_element(feed, "title", f"Formscout: {interest.name}")
    add_element(feed, "updated", timestamp(items[0].at if items else interest.used_at))
    add_element(feed, "link", rel="self", href=feed_url)
    add_element(add_element(feed, "author"), "name", "Formscout")
    for item in items:
        entry = add_element(feed, "entry")
        add_element(entry, "id", uuid5(NAMESPACE_URL, f"formscout:{item.kind}:{item.key}").urn)
        add_element(entry, "title", item.title)
        add_element(entry, "updated", timestamp(item.at))
        opened = in_reader(item.url) if item.kind == "link" else item.url
        add_element(entry, "link", rel="alternate", href=opened)
        add_element(entry, "link", rel="related", href=item.url)
        add_element(entry, "category", term=item.kind)
        add_element(entry, "summary", item.summary, type="text")
    indent(feed)
    return bytes(tostring(feed, encoding="utf-8", xml_declaration=True))


def _link(link: FiledLink) -> _Item:
    summary = f"A link for “{link.phrase}”, found on {link.source_title or link.source_url}"
    return _Item("link", link.url, link.label, link.url, summary, link.created_at)


def _form(entry: Entry) -> _Item:
    asks = ", ".join(attribute.name for attribute in entry.reading.attributes)
    title, summary = (
        f"Search form: {entry.title or entry.site}",
        f"It asks for {asks or 'nothing'}.",
    )
    return _Item(
        "form", str(entry.id), title, entry.reading.form.page_url, summary, entry.first_seen
    )
