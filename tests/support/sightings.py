"""Forms made by hand, for tests that need a catalog and no crawl."""

from dataclasses import replace

from crawler.attributes.model import Attribute, Reading
from crawler.catalog.forms import store_form
from crawler.catalog.model import Sighting
from crawler.forms.model import Field, Form
from crawler.net.messages import Request
from crawler.net.urls import resolve, site_of


def sighting(*fields, page="http://books.test/search", action="/find", form=(), **others):
    """`sighting("author", "title", topic="books")`. Each field gives an attribute of its name."""
    fields = tuple(Field(f, "text", f.title()) if isinstance(f, str) else f for f in fields)
    names = [field.name for field in fields if field.asks]
    action = resolve(action, page)
    request = Request("GET", action + "?" + "&".join(f"{name}=" for name in names))
    fingerprint = ascii((site_of(page), action, sorted(names)))
    made = Form("form", 0, page, fingerprint, fields, request, action, searchable=True)
    others = {"topic": "books", "reason": "its attributes fit", "crawl_id": 1} | others
    attributes = tuple(Attribute(name, (name,)) for name in names)
    best = None if others["topic"] == "any" else others["topic"]
    return Sighting(Reading(replace(made, **dict(form)), attributes, best), **others)


def store(catalog, *sightings):
    """Returns their IDs."""
    with catalog.writing() as connection:
        return [store_form(connection, seen).id for seen in sightings]
