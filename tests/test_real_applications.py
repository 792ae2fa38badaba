"""The whole crawl, on software that was not written for these tests."""

from urllib.parse import urlsplit

import httpx
import pytest


@pytest.fixture
def catalog_of(formscout):
    def crawl(url, *limits):
        flags = ("--allow-private", "--delay", 0, "--seed-sites-only")
        formscout("crawl", "any", "--seed", url, *flags, *limits)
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
    forms = catalog_of(datasette, "--max-site-pages", 15)
    assert ("GET", "/library/books") in submissions(forms, "_search")


def test_trac(trac, catalog_of):
    with httpx.Client(trust_env=False, timeout=120) as client:
        assert b'href="/login"' in client.get(trac).content
        assert b'type="password"' in client.get(trac + "login").content
    forms = catalog_of(trac)
    assert submissions(forms, "q") == {("GET", "/search")}
    assert submissions(forms, "0_status") == {("POST", "/query")}
    assert submissions(forms, "password") == submissions(forms, "user") == set()
    assert not any("/prefs" in form["request"]["url"] for form in forms)
