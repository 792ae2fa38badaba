import json
from dataclasses import replace

import pytest
import yaml
from lxml import etree

from crawler.catalog.model import Query, Sighting
from crawler.operations.export import Export
from tests.support.querying import reading_of
from tests.support.sightings import store

SCRIPTED = "<form action='javascript:go()'><input type=search name=q></form>"
HOSTILE = "http://a.test/--><a/>---\n\r\x85\u2028engines: [1]\x01\uffff"


def add(catalog, markup, **changes):
    reading = reading_of(markup)
    form = replace(reading.form, searchable=True, **changes)
    return store(catalog, Sighting(replace(reading, form=form), "books", "a test"))[0]


@pytest.mark.parametrize("page_url", ["http://a.test/", HOSTILE])
def test_a_download_lists_what_it_leaves_out_and_page_text_stays_inert(service, page_url):
    def download(name):
        return service.client.get("/api/export", params={"format": name})

    form_id = add(service.catalog, SCRIPTED, page_url=page_url)
    (listed,) = download("openapi").json()["x-left-out"]
    assert (listed["id"], listed["page_url"]) == (form_id, page_url)

    engines = download("searxng").text
    assert yaml.safe_load(engines) == {"engines": []}
    root = etree.fromstring(download("opensearch").content)
    assert len(root) == 0
    (comment,) = root.itersiblings()
    for said in (engines.splitlines()[-1], comment.text):
        assert f"Left out form {form_id} (http://a.test/" in said and listed["reason"] in said
    assert "needs a browser" in listed["reason"]


def test_exports_press_the_button_that_searches(shelf):
    def exported(name):
        return "".join(Export(shelf.catalog, Query(), name).text())

    buttons = "<input type=submit name=do value=Clear><input type=submit name=do value=Search>"
    add(shelf.catalog, f"<form action=/s><input type=search name=q>{buttons}</form>")
    url = etree.fromstring(exported("opensearch").encode()).find("{*}Url")
    assert url.get("template") == "http://shop.test/s?q={searchTerms}&do=Search"
    pressed = json.loads(exported("openapi"))["paths"]["/s"]["get"]["parameters"][-1]
    assert (pressed["name"], pressed["schema"]["default"]) == ("do", "Search")
