"""What is worth noting about a link before it is followed."""

import re

from crawler.pages.links import Link
from crawler.pages.text import squeeze
from crawler.ranking.model import Lead, Mention, Source

_TEXT = 120
_NOT_A_PAGE = re.compile(
    r"\.(jpe?g|png|gif|svg|webp|ico|bmp|tiff?|pdf|docx?|xlsx?|pptx?|zip|gz|tgz|bz2|xz|tar|rar|7z"
    r"|exe|dmg|iso|mp[34g]|avi|mov|wmv|wav|ogg|css|js|json|xml|rss|txt|csv|ics)$|log_?-?out"
)


def worth_fetching(url: str) -> bool:
    """Whether the URL may be a page, and fetching it does nothing but show it."""
    return not _NOT_A_PAGE.search(url.partition("?")[0].split("/", 3)[3].lower())


def lead_from(link: Link, parent: Lead) -> Lead:
    """A link inside the site, found on the page that `parent` gave."""
    framed = link.element.tag in ("frame", "iframe")
    place = "/".join(str(node.tag) for node in link.element.iterancestors())
    source: Source = "frame" if framed else "link"
    return Lead(
        link.url, source, parent.url, parent.depth + 1, link.text[:_TEXT], "", place[:_TEXT]
    )


def mention_from(link: Link) -> Mention:
    """A link to another site."""
    around = squeeze(link.element.tail or "")[:_TEXT]
    return Mention(link.url, link.text[: 2 * _TEXT], around, link.nofollow)
