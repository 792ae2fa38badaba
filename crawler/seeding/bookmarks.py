"""Bookmarks as browsers export them: the Netscape HTML file, or Chrome's or Firefox's JSON."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from string import punctuation
from urllib.parse import quote

from lxml import etree

from crawler.errors import InputError
from crawler.net.urls import resolve
from crawler.pages.text import squeeze


@dataclass(frozen=True)
class BrowserBookmark:
    url: str
    title: str
    folders: tuple[str, ...]  # outermost first
    fragment: str = ""  # which `url` lacks


def is_bookmarks(text: str) -> bool:
    return re.match(r'\s*(<[!?a-zA-Z][^:>]*[\s>]|\{\s*"|\[\s*\{)', text) is not None


def read_bookmarks(text: str) -> list[BrowserBookmark]:
    """The http(s) bookmarks of an export, in order. Bookmarklets and the like are left out."""
    if text.lstrip().startswith("<"):
        return list(_from_html(text))
    try:
        return list(_from_json(json.loads(text)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"The bookmarks are not valid JSON: {error}.") from None


def fragment_of(address: str) -> str:
    """What follows `#`, percent-encoded. Encoding it again changes nothing."""
    return quote(address.strip().partition("#")[2], safe=punctuation, errors="replace")


def _from_html(text: str) -> Iterator[BrowserBookmark]:
    # The format never closes DT or P, so the tree is no guide: a list belongs to the heading
    # that came just before it.
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    flat = re.sub(r"</?(?:dt|dd|p)>", "", text, flags=re.IGNORECASE)
    root = etree.fromstring(flat.encode(errors="replace"), parser) if flat.strip() else None
    if root is None:
        return
    folders: list[str] = []
    heading = ""
    for event, element in etree.iterwalk(root, events=("start", "end"), tag=("dl", "h3", "a")):
        if element.tag == "dl":
            folders = [*folders, heading] if event == "start" else folders[:-1]
            heading = ""
        elif event == "start":
            title = squeeze(etree.tostring(element, method="text", encoding=str, with_tail=False))
            if element.tag == "h3":
                heading = title
            elif url := resolve(element.get("href", "")):
                fragment = fragment_of(element.get("href", ""))
                yield BrowserBookmark(url, title, tuple(filter(None, folders)), fragment)


def _from_json(document: object) -> Iterator[BrowserBookmark]:
    waiting: list[tuple[object, tuple[str, ...]]] = [(document, ())]
    while waiting:
        node, folders = waiting.pop()
        if isinstance(node, list):
            waiting += [(child, folders) for child in reversed(node)]
        elif isinstance(node, dict):
            title = squeeze(str(node.get("title") or node.get("name") or ""))
            if url := resolve(address := str(node.get("url") or node.get("uri") or "")):
                yield BrowserBookmark(url, title, folders, fragment_of(address))
            else:
                waiting.append((list(node.values()), (*folders, title) if title else folders))
