"""A page to a post, each value from the best source that has it."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date

from lxml import etree

from crawler.addons.posts.extract.induction import good_rules
from crawler.addons.posts.extract.model import (
    PROPERTIES,
    FeedEntry,
    Post,
    Property,
    Rule,
    ValueSource,
)
from crawler.addons.posts.extract.rules import RuleExtractor, cut_out
from crawler.pages.links import Link, read_links
from crawler.pages.page import Page


def extract_post(
    page: Page,
    rules: Sequence[Rule],
    entry: FeedEntry | None = None,
    sole_author: str = "",
    *,
    generic: bool = True,
) -> Post:
    """`entry` is the page's own, if the feed still lists it."""
    values: dict[Property, str] = {}
    given_by: dict[Property, ValueSource] = {}

    def offer(source: ValueSource, offered: Mapping[Property, str | None]) -> None:
        for name, value in offered.items():
            if value and name not in values:
                values[name], given_by[name] = value, source

    extractor = RuleExtractor(page)
    if entry:
        offer("rule", {"date": _own_day(entry, extractor, rules)})
        offer("feed", {name: entry.value(name) for name in PROPERTIES if name != "content"})
    for name in PROPERTIES:
        for rule in good_rules(rules, name):
            offer("rule", {} if name in values else {name: extractor.value(rule)})
    offer("feed", {"author": sole_author})
    if generic and (missing := [name for name in PROPERTIES if name not in values]):
        offer("generic", _generic_values(page, missing))
    offer("feed", {"content": entry.text if entry else None})  # it may be only a summary
    return Post(
        page.url,
        values.get("title"),
        date.fromisoformat(values["date"]) if "date" in values else None,
        values.get("author"),
        values.get("content"),
        {name: given_by[name] for name in PROPERTIES if name in given_by},
        page.noindex,
    )


def _own_day(entry: FeedEntry, extractor: RuleExtractor, rules: Sequence[Rule]) -> str | None:
    """The day that the page shows, where the feed's time in UTC falls on another."""
    shown = next(filter(None, map(extractor.value, good_rules(rules, "date"))), None)
    fits = shown and date.fromisoformat(shown) in entry.days
    return shown if fits and shown != entry.value("date") else None


def links_in(post: Post, page: Page, rules: Sequence[Rule]) -> list[Link]:
    """The links that the post's own text makes, unlike its comments or the blog's sidebar."""
    extractor = RuleExtractor(page)
    for rule in good_rules(rules, "content"):
        for content in extractor.elements(rule)[:1]:
            cut = {link for part in cut_out(content, rule) for link in part.iter("a")}
            own = set(content.iter("a")) - cut
            return [link for link in read_links(page) if not own.isdisjoint(link.elements)]
    return [link for link in read_links(page) if link.text and link.text in (post.content or "")]


def _generic_values(page: Page, wanted: Collection[Property]) -> dict[Property, str | None]:
    """From the generic extractor, trafilatura, for what no rule gives."""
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
