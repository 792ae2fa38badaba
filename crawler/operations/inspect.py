"""Read every form of a page, and store nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from crawler.attributes.builder import AttributeBuilder
from crawler.attributes.model import Reading
from crawler.errors import FetchError
from crawler.forms.model import Form
from crawler.forms.opensearch import description_links, read_description
from crawler.forms.reader import read_forms
from crawler.forms.scripted import looks_script_built
from crawler.operations.page_loader import PageLoader, address_of
from crawler.pages.mhtml import read_mhtml
from crawler.pages.page import Page

MAX_FRAMES = 10  # of one page, with the frames inside them

_NOT_LOADED = (
    "Frames, OpenSearch descriptions and scripts are loaded for a URL, and not for a file."
)
_NO_HIDDEN_FIELDS = (
    "Chrome and Edge leave hidden fields out of an MHTML file, so a request may lack some."
    " Inspect the URL to get them."
)


@dataclass(frozen=True)
class Inspection:
    source: str
    readings: tuple[Reading, ...]
    notes: tuple[str, ...] = ()  # on what may hold more forms, and was not read


def builder_for(topic: str | Path | None, db: str) -> AttributeBuilder:
    """It knows the built-in topics, and `topic` too if one is named."""
    if not topic:
        return AttributeBuilder()
    from crawler.catalog.topics import read_topic  # SQLAlchemy is slow to import

    return AttributeBuilder(read_topic(topic, db))


def inspect_source(source: str, loader: PageLoader, builder: AttributeBuilder) -> Inspection:
    """The forms of a file or a URL. One builder for several sources pools their identifiers."""
    if address_of(source):
        return replace(inspect_fetched(loader.load(source), loader, builder), source=source)
    notes: list[str] = []
    pages = _saved_pages(source, loader, notes)
    readings = tuple(reading for page in pages for reading in inspect_page(page, builder))
    page = pages[0]
    if not readings and (_frames(page) or description_links(page) or looks_script_built(page)):
        notes.append(_NOT_LOADED)
    return Inspection(source, readings, tuple(notes))


def inspect_fetched(page: Page, loader: PageLoader, builder: AttributeBuilder) -> Inspection:
    notes: list[str] = []
    readings = tuple(builder.read(*found) for found in _fetched_forms(page, loader, notes))
    return Inspection(page.url, readings, tuple(notes))


def _saved_pages(source: str, loader: PageLoader, notes: list[str]) -> list[Page]:
    """A file's page and, if it is MHTML, the frames that were saved with it."""
    data = loader.read(source)
    if not (documents := read_mhtml(data, source)):
        return [loader.parse(data, source)]
    notes.append(_NO_HIDDEN_FIELDS)
    if len(documents) > MAX_FRAMES + 1:
        notes.append(f"Only the first {MAX_FRAMES} frames were read.")
    return [
        loader.parse_saved(document, source, is_frame=number > 0)
        for number, document in enumerate(documents[: MAX_FRAMES + 1])
    ]


def inspect_page(page: Page, builder: AttributeBuilder) -> tuple[Reading, ...]:
    """The forms of a page in hand. Nothing is fetched."""
    return tuple(builder.read(form, page) for form in read_forms(page))


def _fetched_forms(page: Page, loader: PageLoader, notes: list[str]) -> Iterator[tuple[Form, Page]]:
    """A fetched page's forms, those in its frames, and those of its OpenSearch descriptions."""
    for each in _with_frames(page, loader, notes):
        yield from ((form, each) for form in read_forms(each))
        if not loader.settings.browser and looks_script_built(each):
            notes.append(f"{each.url} looks script-built. --browser would render it.")
    for url in description_links(page):
        try:
            reply = loader.fetch(url)
        except FetchError as error:
            notes.append(f"An OpenSearch description was not read: {error}")
            continue
        if form := read_description(reply.body, reply.url, page.url):
            yield form, page
        else:
            notes.append(f"{url} describes no search that a GET request can make.")


def _with_frames(page: Page, loader: PageLoader, notes: list[str]) -> Iterator[Page]:
    yield page
    urls = [page.url, *(url for url in _frames(page) if url != page.url)]
    for count, url in enumerate(urls):  # which grows, as frames hold frames
        if count > MAX_FRAMES:
            notes.append(f"Only the first {MAX_FRAMES} frames were read.")
            return
        if count:
            try:
                frame = loader.fetch_page(url)
            except FetchError as error:
                notes.append(f"A frame was not read: {error}")
                continue
            yield frame
            urls += [inner for inner in _frames(frame) if inner not in urls]


def _frames(page: Page) -> list[str]:
    references = (frame.get("src", "").strip() for frame in page.root.iter("frame", "iframe"))
    urls = (page.resolve(reference) for reference in references if reference)
    return list(dict.fromkeys(filter(None, urls)))
