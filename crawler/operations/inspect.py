"""Read every form of a page, and store nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from crawler.attributes.builder import AttributeBuilder
from crawler.attributes.model import Reading
from crawler.errors import FetchError
from crawler.forms.model import Form
from crawler.forms.reader import read_forms
from crawler.forms.scripted import looks_script_built
from crawler.operations.page_loader import NoPageError, PageLoader, address_of
from crawler.pages.mhtml import read_mhtml
from crawler.pages.page import Page
from crawler.protocols.discovery import EndpointFinder, own_pointer, stand_in_page
from crawler.protocols.model import Pointer
from crawler.protocols.pointers import find_pointers

MAX_FRAMES = 10  # of one page, with the frames inside them

_NOT_LOADED = (
    "Frames, scripts and the descriptions of searches are loaded for a URL, and not for a file."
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
        return replace(inspect_address(source, loader, builder)[1], source=source)
    notes: list[str] = []
    pages = _saved_pages(source, loader, notes)
    readings = tuple(reading for page in pages for reading in inspect_page(page, builder))
    page = pages[0]
    if not readings and (_frames(page) or find_pointers(page) or looks_script_built(page)):
        notes.append(_NOT_LOADED)
    return Inspection(source, readings, tuple(notes))


def inspect_address(
    url: str, loader: PageLoader, builder: AttributeBuilder
) -> tuple[Page, Inspection]:
    """A page with its forms, or an endpoint with a page that stands in for it."""
    try:
        page = loader.load(url)
    except NoPageError as error:
        pointer = own_pointer(error.reply)
        forms = _described(EndpointFinder(), pointer, pointer.url, loader, []) if pointer else []
        if not forms:
            raise
        page = stand_in_page(error.reply.url, forms)
        return page, Inspection(page.url, tuple(builder.read(form, page) for form in forms))
    return page, inspect_fetched(page, loader, builder)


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
    """A fetched page's forms, those in its frames, and the endpoints that it points to."""
    for each in _with_frames(page, loader, notes):
        yield from ((form, each) for form in read_forms(each))
        if not loader.settings.browser and looks_script_built(each):
            notes.append(f"{each.url} looks script-built. --browser would render it.")
    finder = EndpointFinder()
    found = {
        form.fingerprint: form
        for pointer in find_pointers(page)
        if finder.is_new(pointer)
        for form in _described(finder, pointer, page.url, loader, notes)
    }
    yield from ((form, page) for form in found.values())


def _described(
    finder: EndpointFinder, pointer: Pointer, page_url: str, loader: PageLoader, notes: list[str]
) -> list[Form]:
    errors: list[FetchError] = []
    steps, reply = finder.follow(pointer, page_url), None
    try:
        while wanted := steps.send(reply):
            try:
                reply = loader.fetch(wanted.url, wanted.headers)
            except FetchError as error:
                errors.append(error)
                reply = None
    except StopIteration as end:
        if end.value:
            return list(end.value)
    if errors:
        notes.append(f"The description of a search was not read: {errors[0]}")
    elif pointer.is_declared:
        notes.append(f"{pointer.url} describes no search that a GET request can make.")
    return []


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
