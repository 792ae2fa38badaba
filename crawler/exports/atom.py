"""The catalog's changes as an Atom feed (RFC 4287)."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from crawler.catalog.model import Change
from crawler.exports.rows import describe_change
from crawler.rows import timestamp

MEDIA_TYPE = "application/atom+xml"

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NEVER = datetime(1970, 1, 1, tzinfo=UTC)
_HEADLINES = {
    "new": "New form",
    "changed": "Form changed",
    "gone": "Form gone",
    "back": "Form back",
}


def atom_feed(
    changes: Sequence[Change], feed_url: str, forms_url: str, topic: str | None = None
) -> bytes:
    """Each entry links to `forms_url` followed by its form's ID. Both URLs are absolute."""
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    add_element(feed, "id", feed_url)
    add_element(feed, "title", f"Formscout: changes to {topic or 'all'} forms")
    add_element(feed, "updated", timestamp(max((change.at for change in changes), default=_NEVER)))
    add_element(feed, "link", rel="self", href=feed_url)
    add_element(add_element(feed, "author"), "name", "Formscout")
    for change in changes:
        entry = add_element(feed, "entry")
        # It stays the same at whatever address the service is reached.
        add_element(entry, "id", uuid5(NAMESPACE_URL, f"formscout:{change.id}:{change.at}").urn)
        add_element(entry, "title", f"{_HEADLINES[change.kind]} on {change.site}")
        add_element(entry, "updated", timestamp(change.at))
        add_element(entry, "link", rel="alternate", href=f"{forms_url}{change.form_id}")
        add_element(entry, "link", rel="related", href=change.page_url)
        for term in filter(None, (change.kind, change.topic)):
            add_element(entry, "category", term=term)
        summary = f"Form {change.form_id}, on {change.page_url} — {describe_change(change)}"
        add_element(entry, "summary", summary, type="text")
    indent(feed)
    return bytes(tostring(feed, encoding="utf-8", xml_declaration=True))


def add_element(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    child = SubElement(parent, tag, {k: _NOT_XML.sub("\ufffd", v) for k, v in attributes.items()})
    child.text = _NOT_XML.sub("\ufffd", text)
    return child
