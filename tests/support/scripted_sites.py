"""Sites whose search is a script's, all with the same `BOOKS`, and one browser for them all."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from crawler.attributes.builder import AttributeBuilder
from crawler.attributes.topics import load_topic
from crawler.catalog.model import Sighting
from crawler.forms.reader import read_forms
from crawler.net.browser import Browser
from crawler.pages.barriers import wall_of
from crawler.pages.parse import parse_page
from crawler.sources.base import Source
from tests.support.programs import lacking
from tests.support.querying import local
from tests.support.sightings import store
from tests.support.web import Answer

BOOKS = [
    {"id": n, "title": f"{kind} {thing} of {place}", "author": author, "year": 1800 + n}
    for n, (kind, thing, place, author) in enumerate(
        (
            (kind, thing, place, author)
            for thing in ("Ferns", "Beetles", "Puffins")
            for kind in ("Notes on the", "Sketches of the", "Letters about the")
            for place, author in (("Kent", "Ada Ray"), ("Natal", "Tom Gosse"), ("Tyrol", "Eve Lee"))
        ),
        101,
    )
]
# Shows `rows` after those that are there, or in their place.
SHOW = """<ul id=results></ul><p id=note></p><script>const show = (rows, adds) => {
    results.innerHTML = (adds ? results.innerHTML : '') + rows.map(book => `<li class=book>
      <h3><a href="/book/${book.id}">${book.title}</a></h3><p>by ${book.author}</p></li>`).join('');
    note.textContent = results.children.length ? '' : 'No results';
}</script>"""

_JAVASCRIPT = Path("/usr/share/javascript")  # Debian's packages
_DATATABLES = ("jquery/jquery.min.js", "jquery-datatables/jquery.dataTables.min.js")


def books_with(words="", author=""):
    return [
        book
        for book in BOOKS
        if all(word in book["title"].lower() for word in words.lower().split())
        if author in ("", book["author"])
    ]


def titles_with(*criteria):
    return [book["title"] for book in books_with(*criteria)]


def data(value, status=200, **headers):
    return Answer(json.dumps(value), status, {"Content-Type": "application/json", **headers})


def query_of(hit):
    return dict(parse_qsl(hit.body.decode() or hit.url.partition("?")[2], keep_blank_values=True))


@pytest.fixture(scope="module")
def one_browser(quick_chromium):
    with Browser(local(chromium=quick_chromium), wall_of) as browser:
        yield browser


@pytest.fixture
def scripted(one_browser, serve, shelf, monkeypatch):
    """`web, form_id = scripted(pages)` files the form that `/` has once it is rendered."""

    def browser_of(source):
        assert source.settings.browser
        return one_browser

    def start(pages):
        web = serve(pages)
        reply = one_browser.render(web.url + "/")
        page = parse_page(reply.url, reply.body, reply.headers)
        reading = AttributeBuilder(load_topic("books")).read(read_forms(page)[0], page)
        return web, store(shelf.catalog, Sighting(reading, "books", "a test put it here"))[0]

    monkeypatch.setattr(Source, "browser", property(browser_of))
    return start


@pytest.fixture
def datatables():
    """`datatables(options)` gives the pages of a site that has DataTables with those options."""
    if not all((_JAVASCRIPT / name).exists() for name in _DATATABLES):
        lacking("DataTables")
    kind = {"Content-Type": "text/javascript"}
    pages = {f"/{n}": Answer((_JAVASCRIPT / n).read_bytes(), headers=kind) for n in _DATATABLES}
    markup = "".join(f"<script src={url}></script>" for url in pages)
    markup += "<h1>Our books</h1><table><thead><tr><th>Title<th>Author<th>Year</thead></table>"
    return lambda options: (
        pages | {"/": f"{markup}<script>$('table').DataTable({options})</script>"}
    )
