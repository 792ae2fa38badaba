"""The whole crawl, on software that was not written for these tests."""

from urllib.parse import urlsplit

import pytest

from crawler.net.client import Client
from crawler.settings import Settings


@pytest.fixture
def catalog_of(formscout):
    def crawl(url):
        flags = ("--allow-private", "--delay", 0, "--seed-sites-only")
        formscout("crawl", "any", "--seed", url, *flags)
        return formscout("search", "--json").rows

    return crawl


def submissions(forms, field):
    """Where the forms that have `field` are sent."""
    return {
        (form["request"]["method"], urlsplit(form["request"]["url"]).path)
        for form in forms
        if field in {control["name"] for control in form["fields"]}
    }


def test_datasette(datasette, catalog_of):
    assert ("GET", "/library/books") in submissions(catalog_of(datasette), "_search")


def test_trac(trac, catalog_of):
    client = Client(Settings(allow_private=True, delay=0))
    assert b'href="/login"' in client.get(trac).body
    assert b'type="password"' in client.get(trac + "login").body
    forms = catalog_of(trac)
    assert submissions(forms, "q") == {("GET", "/search")}
    assert submissions(forms, "0_status") == {("POST", "/query")}
    assert submissions(forms, "password") == submissions(forms, "user") == set()
    assert not any("/prefs" in form["request"]["url"] for form in forms)
