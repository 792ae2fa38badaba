"""OpenSearch descriptions: the files in which sites tell browsers how to search them."""

import re

from lxml import etree

from crawler.forms.encoding import choose_charset, percent_encode, standard_name
from crawler.forms.model import Form
from crawler.forms.templates import PLACEHOLDER, declared_form
from crawler.pages.page import Page
from crawler.pages.text import Element, squeeze

_MEDIA_TYPE = "application/opensearchdescription+xml"
_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_TERMS = "searchTerms"
_BARE_AMPERSAND = re.compile(rb"&(?=\w+=)")  # a common slip in templates written by hand
_MOST_LINKS = 10
_MOST_URLS = 20
_LONGEST_NAME = 200


def description_links(page: Page) -> list[str]:
    """The URLs of the descriptions that a page names."""
    urls = (
        page.resolve(href)
        for link in page.declarations["link"]
        if link.get("type", "").lower().startswith(_MEDIA_TYPE)
        and "search" in link.get("rel", "").lower().split()
        and (href := link.get("href"))
    )
    return list(dict.fromkeys(filter(None, urls)))[:_MOST_LINKS]


def read_description(body: bytes, url: str, page_url: str) -> Form | None:
    """The search that the description at `url` offers by GET, for a page of results if it can."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(_BARE_AMPERSAND.sub(b"&amp;", body.lstrip()), parser)
    except etree.XMLSyntaxError:
        return None
    if not str(root.tag).endswith("OpenSearchDescription"):
        return None
    charset = choose_charset((each.text or "").strip() for each in root.iter("{*}InputEncoding"))
    heading = squeeze(root.findtext("{*}ShortName") or "")[:_LONGEST_NAME]
    offers = [each for each in root.iterchildren("{*}Url") if _gives_results(each)][:_MOST_URLS]
    for offer in sorted(offers, key=lambda each: not each.get("type", "").startswith(_PAGE_TYPES)):
        template = _template(offer, charset)
        if form := declared_form("opensearch", template, url, page_url, heading, charset):
            return form
    return None


def _gives_results(offer: Element) -> bool:
    return (
        offer.get("method", "GET").upper() == "GET"
        and "results" in (offer.get("rel") or "results").split()
        and "suggestions" not in offer.get("type", "")
    )


def _template(offer: Element, charset: str) -> str:
    """The offer's template with all but the search terms filled in."""
    template = offer.get("template", "")
    extra = [
        "=".join(_escaped(each.get(half, ""), charset) for half in ("name", "value"))
        for each in offer.iterchildren("{*}Param", "{*}Parameter")
    ]
    if extra:
        template += ("&" if "?" in template else "?") + "&".join(extra)
    required = {
        "count": "20",
        "startIndex": offer.get("indexOffset", "1"),
        "startPage": offer.get("pageOffset", "1"),
        "language": "*",
        "inputEncoding": standard_name(charset),
        "outputEncoding": "UTF-8",
    }

    def fill(found: re.Match[str]) -> str:
        if found[1].removesuffix("?") == _TERMS:
            return f"{{{_TERMS}}}"
        return percent_encode(required.get(found[1], ""), charset)

    return PLACEHOLDER.sub(fill, template)


def _escaped(value: str, charset: str) -> str:
    return value if PLACEHOLDER.search(value) else percent_encode(value, charset)
