"""Records from a reply that is data and not a page: JSON, RSS or Atom."""

import json
from collections.abc import Iterator
from typing import Any

from lxml import etree

from crawler.net.messages import Reply
from crawler.net.urls import resolve
from crawler.pages.parse import parse_page
from crawler.pages.text import squeeze
from crawler.records.extraction import LONGEST_TEXT, LONGEST_TITLE
from crawler.records.model import Record, ReplyError, ResultPage
from crawler.records.words import TITLE, words_in

_DEEPEST = 5
_ADDRESS = frozenset({"url", "link", "href", "uri", "permalink"})


def read_data(reply: Reply) -> ResultPage | None:
    """None for a page."""
    kind = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
    if not kind or "html" in kind:
        return None
    try:
        if kind.endswith("json"):
            rows = max(_lists(json.loads(reply.body)), key=len, default=[])
        elif kind.endswith("xml"):
            rows = _entries(reply.body)
        else:
            raise ReplyError(f"The site answered with {kind[:80]}, which is not a list of results.")
    except (ValueError, RecursionError, etree.XMLSyntaxError):
        raise ReplyError(f"The site answered with {kind[:80]} that cannot be read.") from None
    return ResultPage(tuple(_record(row, reply.url) for row in rows), says_empty=not rows)


def _lists(value: Any, depth: int = 0) -> Iterator[list[dict[str, Any]]]:
    if isinstance(value, list) and all(isinstance(each, dict) for each in value):
        yield value
    elif isinstance(value, dict) and depth < _DEEPEST:
        if depth == 0 and isinstance(error := value.get("error"), str | dict) and error:
            raise ReplyError(f"The site answered: {str(error)[:LONGEST_TITLE]}")
        for each in value.values():
            yield from _lists(each, depth + 1)


def _entries(body: bytes) -> list[dict[str, Any]]:
    root = etree.fromstring(body, etree.XMLParser(resolve_entities=False))
    if etree.QName(root).localname not in ("rss", "feed", "RDF"):
        raise ValueError
    return [
        {
            etree.QName(part).localname: part.get("href") or part.text
            for part in entry.iterchildren("{*}*")
            if part.get("rel", "alternate") == "alternate"
        }
        for entry in root.iter("{*}item", "{*}entry")
    ]


def _record(row: dict[str, Any], base: str) -> Record:
    columns = {
        name: _plain(str(value)[:LONGEST_TEXT], base)
        for name, value in row.items()
        if isinstance(value, str | int | float)
    }
    addresses = (resolve(text, base) for name, text in columns.items() if words_in(name) & _ADDRESS)
    titles = [text for name, text in columns.items() if name.lower() == "title"]
    titles += [text for name, text in columns.items() if words_in(name) & TITLE]
    title = next(filter(None, (*titles, *columns.values())), "")
    text = " ".join(text for name, text in columns.items() if not words_in(name) & _ADDRESS)
    url, title, text = (
        next(filter(None, addresses), None),
        title[:LONGEST_TITLE],
        text[:LONGEST_TEXT],
    )
    return Record(title, url, text, columns, key=(url, title) if url else ("", text))


def _plain(text: str, base: str) -> str:
    body = text.encode(errors="replace")
    if "</" not in text:
        return squeeze(body.decode())
    return parse_page(base, body, {"content-type": "text/html; charset=utf-8"}).text
