"""Cataloguing a page's forms without a crawl, and querying them in the test's own process."""

import shutil
from pathlib import Path

import pytest

from crawler.attributes.builder import AttributeBuilder
from crawler.attributes.topics import load_topic
from crawler.catalog.model import Sighting
from crawler.catalog.store import open_catalog
from crawler.forms.reader import read_forms
from crawler.net.client import Client
from crawler.operations.query import query_form
from crawler.pages.parse import parse_page
from crawler.querying.model import collect
from crawler.settings import Settings
from tests.support.sightings import store


def local(**flags):
    return Settings.load(**({"delay": 0, "allow_private": True} | flags))


def reading_of(markup, url="http://shop.test/", topic="books"):
    page = parse_page(url, markup if isinstance(markup, bytes) else markup.encode())
    return AttributeBuilder(load_topic(topic)).read(read_forms(page)[0], page)


class Shelf:
    """An open `formscout.db`."""

    def __init__(self, catalog):
        self.catalog = catalog

    def add(self, url):
        """Files the page's first form under books, and gives its ID."""
        reading = reading_of(Client(local()).get(url).body, url)
        return store(self.catalog, Sighting(reading, "books", "a test put it here"))[0]

    def query(self, form_id, criteria, **flags):
        return collect(query_form(self.catalog, form_id, criteria, local(**flags)))

    def titles(self, form_id, criteria, **flags):
        return [found.record.title for found in self.query(form_id, criteria, **flags).records]


@pytest.fixture
def shelf(sqlite_template):
    if not Path("formscout.db").exists():
        shutil.copy(sqlite_template, "formscout.db")
    with open_catalog(local().db, create=True) as catalog:
        yield Shelf(catalog)
