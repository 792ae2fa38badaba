"""A reply that is itself the only hit."""

import re
from urllib.parse import unquote_plus

from crawler.attributes.words import fold, split_words
from crawler.forms.fingerprint import action_template
from crawler.forms.vocabulary import cues_in
from crawler.pages.text import Element
from crawler.records.blocks import HEADINGS, groups_under
from crawler.records.extraction import LONGEST_TEXT, LONGEST_TITLE
from crawler.records.model import Record
from crawler.records.outline import NONSENSE, Outline
from crawler.records.tables import labelled_values
from crawler.records.words import RESULTS, plain

_LETTERS_OF_A_RECORD = 40


def was_redirected(outline: Outline, sent_to: str) -> bool:
    """Whether the search was redirected to a page of another kind than its list of results."""
    url = outline.page.url
    if _kind(url, outline) == _kind(sent_to, outline):
        return False
    if outline.baseline_page is not None and _kind(url, outline) == _kind(
        outline.baseline_page.page.url, outline
    ):
        return False
    return is_named_by_query(outline) or not _about_search(heading_of(outline))


def _kind(url: str, outline: Outline) -> tuple[str, frozenset[str]]:
    """The path, and the parameters that carry the query."""
    path, _, query = fold(unquote_plus(url)).partition("?")
    for typed in outline.typed:
        spelled = r"[\W_]+".join(map(re.escape, typed.split()))
        path = re.sub(rf"(?<=/){spelled}(?=/|$)", NONSENSE, path)
    pairs = (pair.partition("=") for pair in query.split("&"))
    carrying = (name for name, _, value in pairs if value in (NONSENSE, *outline.typed))
    return action_template(path).rstrip("/"), frozenset(carrying)


def is_named_by_query(outline: Outline) -> bool:
    return plain(heading_of(outline)) in map(plain, outline.typed)


def heading_of(outline: Outline) -> str:
    first = min(_headings(outline), key=lambda each: str(each.tag), default=None)
    return outline.page.title if first is None else outline.text(first)


def has_heading(outline: Outline) -> bool:
    """Whether a heading names something, and is not a record's link or about the search."""
    return any(
        not outline.sizes[each].links and not _about_search(outline.text(each))
        for each in _headings(outline)
    )


def _about_search(text: str) -> bool:
    return not RESULTS.isdisjoint(split_words(text)) or "search" in cues_in(text)


def _headings(outline: Outline) -> list[Element]:
    return [
        each
        for each in outline.page.root.iter(*HEADINGS[:3])
        if each in outline.sizes and each not in outline.aside and outline.sizes[each].new
    ]


def shows_one_record(outline: Outline) -> bool:
    """Whether a page with no list says much that the baseline page does not, and on the query."""
    if outline.baseline_page is None:
        return False
    content = _content(outline)
    new = [
        each.text or ""
        for each in outline.walk(content)
        if each.tag != "a"
        and each not in outline.aside
        and outline.size_of_text(each.text, each).new
    ]
    said = " ".join(new)
    return outline.sizes[content].new >= _LETTERS_OF_A_RECORD and outline.mentions_query(said)


def page_as_record(outline: Outline) -> Record:
    content = _content(outline)
    holders = (each for each in outline.walk(content) if each.tag in ("dl", "table", "tbody"))
    sheets = (labelled_values(group) for each in holders for group in groups_under(outline, each))
    columns = max(sheets, key=len, default={})
    titled = (value for label, value in columns.items() if plain(label) in ("title", "name"))
    title = next(titled, "") or heading_of(outline)
    text = outline.text(content)
    url, title = outline.page.url, title[:LONGEST_TITLE]
    return Record(title, url, text[:LONGEST_TEXT], columns, key=(url, title))


def _content(outline: Outline) -> Element:
    """The smallest element that holds most of what is new."""
    element = outline.page.root
    while True:
        inner = [each for each in outline.children(element) if each not in outline.aside]
        aside = sum(outline.sizes[e].new for e in outline.children(element) if e in outline.aside)
        best = max(inner, key=lambda each: outline.sizes[each].new, default=None)
        if best is None or outline.sizes[best].new <= 0.85 * (outline.sizes[element].new - aside):
            return element
        element = best
