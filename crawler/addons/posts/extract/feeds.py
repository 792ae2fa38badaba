"""Finding a site's RSS or Atom feed, and reading it."""

import re
from io import BytesIO
from typing import Any

from crawler.addons.posts.extract.addresses import without_tracking
from crawler.addons.posts.extract.feed_dates import read_moments
from crawler.addons.posts.extract.model import Feed, FeedEntry
from crawler.addons.posts.extract.rules import MAX_LINE
from crawler.addons.posts.extract.text import prose
from crawler.errors import RefusedError
from crawler.net.messages import Reply
from crawler.net.urls import origin_of, resolve, site_of
from crawler.pages.page import Page
from crawler.pages.parse import parse_page
from crawler.pages.text import squeeze

MAX_ENTRIES = 500

_FEED_TYPE = re.compile(r"application/(?:rss|atom|rdf)\+xml", re.IGNORECASE)
_FEED_ADDRESS = re.compile(r"(?:/(?:feed|rss2?|atom)(?:/|\.xml)?|\.(?:rss|atom)|/index\.xml)$")
_OF_COMMENTS = re.compile(r"[ck]omm?ent(?:s|a[ir])", re.IGNORECASE)
_MAIL_ADDRESS = re.compile(r"[(<]?[^\s@]+@[^\s@]+\.\w+[)>]?")
_UTF_8 = {"content-type": "text/html; charset=utf-8"}


def feed_links(page: Page) -> list[str]:
    """The feeds that a page declares, or else links to. Feeds of comments come last."""
    found: dict[str, bool] = {}
    for link in page.declarations["link"]:
        is_feed = _FEED_TYPE.match(link.get("type", "").strip()) and link.get("href")
        if is_feed and (url := page.resolve(link.get("href", ""))):
            found[url] = bool(_OF_COMMENTS.search(f"{url.split('/', 3)[3]} {link.get('title')}"))
    for link in () if found else page.root.iter("a"):
        if _FEED_ADDRESS.search(href := link.get("href", "")) or href in ("rss.xml", "atom.xml"):
            url = page.resolve(href)
            if url and site_of(url) == site_of(page.url):
                found[url] = bool(_OF_COMMENTS.search(href))
    return sorted(found, key=found.__getitem__)


def read_feed(reply: Reply) -> Feed | None:
    """None for a reply that is no feed."""
    import feedparser

    if reply.status != 200:
        return None
    # Given bytes, feedparser would try them as the name of a file.
    parsed = feedparser.parse(
        BytesIO(reply.body),
        response_headers={
            "content-type": reply.headers.get("content-type", ""),
            "content-location": reply.url,
        },
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not parsed.get("version"):
        return None
    # In Atom, an entry without an author has the feed's.
    author = _author(parsed.feed) if parsed.version.startswith("atom") else ""
    entries: dict[str, FeedEntry] = {}
    items = parsed.entries[:MAX_ENTRIES]
    moments = read_moments(list(map(_written_date, items)), parsed.feed.get("language") or "")
    for item, moment in zip(items, moments, strict=True):
        link = item.get("feedburner_origlink") or item.get("link")
        if link and (url := resolve(link.strip(), reply.url)):
            url = without_tracking(url)
            bodies = map(_text, [*item.get("content", ()), item.get("summary_detail")])
            title, text = squeeze(_text(item.get("title_detail"))), max(bodies, key=len)
            entries.setdefault(url, FeedEntry(url, title, moment, _author(item) or author, text))
    home = resolve(parsed.feed.get("link") or "/", reply.url)
    if home is None or home == reply.url:
        home = f"{origin_of(reply.url)}/"
    title = squeeze(_text(parsed.feed.get("title_detail")))
    return Feed(reply.url, title, home, tuple(entries.values()))


def _text(detail: Any) -> str:
    if not detail:
        return ""
    if "html" not in detail.get("type", ""):
        return str(detail.value).strip()
    try:
        return prose(parse_page("", detail.value.encode(errors="replace"), _UTF_8).root)
    except RefusedError:
        return ""


def _author(item: Any) -> str:
    names = [each.get("name", "") for each in item.get("authors", ())]
    # feedparser takes the brackets of "Ann (Acme)" to be those of "ann@example.org (Ann)".
    if len(names) < 2 and "@" not in item.get("author", "@"):
        names = [item.author]
    plain = (squeeze(_MAIL_ADDRESS.sub("", name[:MAX_LINE])) for name in names)
    return ", ".join(dict.fromkeys(filter(None, plain)))


def _written_date(item: Any) -> str:
    return next((str(item[key]) for key in ("published", "created", "updated") if key in item), "")
