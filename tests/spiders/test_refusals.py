import pytest

from crawler.catalog.model import Query
from crawler.catalog.store import open_catalog
from crawler.operations.catalog import iter_forms
from tests.support.sites import BOOK_FORM, link, page, search_form
from tests.support.web import Answer, redirect

CHALLENGE = "<script src=/challenge.js></script><div id=challenge-box></div>"
WALLS = {
    "by header": Answer("", 202, {"x-amzn-waf-action": "challenge"}),
    "with status 200": CHALLENGE,
    "that asks to be retried": Answer(CHALLENGE, 429),
    "plain 403": Answer("Forbidden", 403),
    "plain 406": Answer("Not Acceptable", 406),
}
ROOMS = [link(f"/{a}{b}/search", f"Search the {a}{b} room") for a in "bcdfg" for b in "aeiou"]
LOGIN = "<h1>Sign in</h1><form><input name=user><input type=password></form>"


def only_site(crawled):
    (site,) = crawled.sites.values()
    return site


@pytest.mark.parametrize("wall", WALLS)
def test_a_site_behind_a_wall_is_blocked_and_not_empty(serve, crawl, wall):
    crawled = crawl("any", serve({"*": WALLS[wall]}).url)
    assert (crawled.status.state, only_site(crawled).state) == ("failed", "blocked")


@pytest.mark.parametrize("wall", WALLS)
def test_a_site_that_walls_all_but_its_home_is_left_soon(serve, crawl, wall, monkeypatch):
    monkeypatch.setattr("crawler.net.politeness.FIRST_BACK_OFF", 0.001)
    web = serve({"/": page("Home", *ROOMS), "/robots.txt": "", "*": WALLS[wall]})
    assert only_site(crawl("any", web.url)).state == "blocked"
    assert len(web.hits) <= 10


@pytest.mark.parametrize("wall", [CHALLENGE, Answer("Forbidden", 403)])
def test_redirects_to_one_wall_each_count(serve, crawl, wall):
    web = serve({"/": page("Home", *ROOMS), "/robots.txt": "", "/no": wall, "*": redirect("/no")})
    assert only_site(crawl("any", web.url)).state == "blocked"
    assert len(web.hits) <= 10


def test_a_few_closed_pages_do_not_close_a_site(serve, crawl):
    links = [link(f"/{name}", "Search") for name in ("staff", "admin", "private", "books")]
    web = serve({"/": page("Home", *links), "/books": BOOK_FORM, "*": Answer(status=403)})
    site = only_site(crawl("any", web.url))
    assert (site.state, site.forms) == ("visited", 1)


def test_a_site_that_is_down_for_maintenance_has_failed(serve, crawl):
    site = only_site(crawl("any", serve({"*": "<p>Wegen Wartungsarbeiten geschlossen"}).url))
    assert (site.state, "Wartungsarbeiten" in site.note) == ("failed", True)


@pytest.mark.parametrize(
    ("later", "status"),
    [
        ({"*": CHALLENGE}, "live"),
        ({"*": Answer("<h1>Down for maintenance</h1>", 404)}, "live"),
        ({"*": redirect("/closed"), "/closed": "<p>Tillbaka snart"}, "live"),
        ({"*": redirect("/closed"), "/closed": "<p>Tillbaka snart <a href=/>Hem</a>"}, "live"),
        ({"*": "<h2>Down for maintenance</h2>" + "<p><a href=/>Home</a>" * 20}, "live"),
        ({"*": redirect("/login", 301), "/login": LOGIN}, "live"),
        ({"*": '<meta http-equiv=refresh content="0;/closed">', "/closed": "<p>Hej"}, "live"),
        ({"*": page("Home", "The catalog has been retired.")}, "gone"),
    ],
)
def test_only_content_shows_that_a_form_is_gone(serve, crawl, later, status):
    other = search_form("Author", "Title", "Publisher", "Year").replace(
        "action=", "action=/rare a="
    )
    web = serve({"/": page("Home", link("/a", "Search"), link("/b", "Search"))})
    web.pages |= {"/a": BOOK_FORM, "/b": other}
    assert crawl("books", web.url).status.forms == 2
    web.pages = later | {"/robots.txt": ""}
    crawl("books", web.url)
    with open_catalog("formscout.db") as catalog:
        assert [e.status for e in iter_forms(catalog, Query(status="all"))] == [status] * 2
