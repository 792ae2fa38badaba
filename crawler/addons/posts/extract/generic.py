"""The generic extractor, trafilatura, for what no rule gives."""

from collections.abc import Collection

from lxml import etree

from crawler.addons.posts.extract.model import Property
from crawler.pages.page import Page


def generic_values(page: Page, wanted: Collection[Property]) -> dict[Property, str | None]:
    import trafilatura

    html = etree.tostring(page.root, method="html", encoding=str)  # it changes a tree that it reads
    found: dict[Property, str | None] = {}
    if set(wanted) - {"content"}:
        # An extensive search takes any year on the page, such as the copyright's, for the date.
        said = trafilatura.extract_metadata(html, page.url, extensive=False)
        found = {"title": said.title, "date": said.date, "author": said.author}
    if "content" in wanted:
        found["content"] = trafilatura.extract(html, page.url, include_comments=False)
    return {name: found[name] for name in wanted}
