import random
import re
import sqlite3
import string
from contextlib import closing

import pytest

import crawler
from crawler.catalog.store import open_catalog
from crawler.operations.catalog import correct_form, form_history
from tests.support.sites import BOOK_FORM, SEARCH_BOX, at, bookshop, link, page, search_form
from tests.support.web import Answer


def history(form_id):
    with open_catalog("formscout.db") as catalog:
        return [change.kind for change in form_history(catalog, form_id)]


@pytest.fixture
def shop(serve, crawl):
    """A site that has been crawled once. Its box is form 1, and its fuller form is 2."""
    web = serve(bookshop())
    advanced = web.pages["/advanced"]
    web.pages["/advanced"] = lambda hit: (
        Answer(status=304)
        if hit.headers["If-None-Match"] == '"v1"'
        else Answer(advanced, headers={"ETag": '"v1"'})
    )
    assert [form.id for form in crawl("books", web.url).found] == [1, 2]
    web.hits.clear()
    return web


def test_a_later_crawl_checks_known_forms_first_and_conditionally(shop, crawl):
    status = crawl("books", shop.url).status
    assert shop.fetched[:2] == ["/", "/advanced"]
    assert shop.hits[2].headers["If-None-Match"] == '"v1"'
    assert (status.id, status.forms, status.new_forms) == (2, 2, 0)
    assert history(1) == history(2) == ["new"]


def test_a_changed_form_keeps_its_id(shop, crawl):
    fuller = search_form("Author", "Title", "ISBN", "Publisher")
    shop.pages["/advanced"] = page("Advanced book search", SEARCH_BOX, fuller)
    assert crawl("books", shop.url).status.new_forms == 0
    assert history(2) == ["new", "changed"]


@pytest.mark.parametrize("answer", [Answer(status=404), page("Search has closed")])
def test_a_form_whose_page_answers_without_it_is_gone(shop, crawl, answer):
    shop.pages["/advanced"] = answer
    crawl("books", shop.url)
    assert (history(1), history(2)) == (["new"], ["new", "gone"])


def test_a_form_that_moved_to_another_page_is_not_gone(shop, crawl):
    del shop.pages["/advanced"]
    shop.pages["/me"] = page("Advanced book search", BOOK_FORM)
    crawl("books", shop.url)
    assert "gone" not in history(2)


def test_a_site_that_is_down_is_not_gone(shop, crawl):
    shop.pages = {"/robots.txt": "", "*": Answer(status=500)}
    crawl("books", shop.url)
    assert history(1) == history(2) == ["new"]


def test_known_forms_on_every_site_come_before_any_exploring(internet, crawl):
    internet.pages |= at("a.test", bookshop()) | at("b.test", bookshop())
    crawl("books", "http://a.test/", "http://b.test/")
    internet.hits.clear()
    crawl("books", "http://a.test/", concurrency=1)
    assert set(internet.fetched[:4]) == {
        f"http://{host}.test/{path}" for host in "ab" for path in ("", "advanced")
    }


def test_a_rejected_form_stays_out_and_so_does_its_twin_elsewhere(internet, crawl):
    forum = page("Books", search_form("Author", "Title", "Subject", "Board"))
    internet.pages |= {"http://a.test/": forum, "http://b.test/": forum}
    (found,) = crawl("books", "http://a.test/").found
    with open_catalog("formscout.db") as catalog:
        correct_form(catalog, found.id, "not-relevant")
    assert crawl("books", "http://a.test/", "http://b.test/").found == []
    assert list(crawler.search()) == []


def test_a_noindex_pages_form_is_flagged_and_its_title_is_not_kept(serve, crawl):
    head = '<meta name="robots" content="noindex">'
    crawl("books", serve({"/": page("Private shelf", BOOK_FORM, head=head)}).url)
    (form,) = crawler.search()
    assert (form["noindex"], form["title"]) == (True, "")


def test_a_form_is_stored_with_its_trail_and_what_robots_txt_says_of_its_action(internet, crawl):
    internet.pages |= at(
        "shop.test", bookshop() | {"/robots.txt": "User-agent: *\nDisallow: /find"}
    )
    internet.pages["http://list.test/"] = page("Links", link("http://shop.test/", "Books"))
    crawl("books", "http://list.test/")
    (form,) = crawler.search("isbn")
    assert (form["trail"][0], form["trail"][-1]) == ("http://list.test/", form["page_url"])
    assert not form["queryable"]


def test_an_opensearch_description_is_read(serve, crawl):
    head = '<link rel="search" type="application/opensearchdescription+xml" href="/os.xml">'
    web = serve({"/": page("Home", head=head)})
    web.pages["/os.xml"] = f"""<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
        <Url type="text/html" template="{web.url}/s?q={{searchTerms}}"/></OpenSearchDescription>"""
    crawl("any", web.url)
    assert [form["kind"] for form in crawler.search()] == ["opensearch"]


def test_with_the_browser_a_script_built_form_is_found(serve, crawl, chromium_path):
    built = f"<div id=root></div><script>root.innerHTML = `{BOOK_FORM}`</script>"
    web = serve({"/": f'<title>App</title>{built}<script src="/app.js"></script>'})
    assert crawl("books", web.url).found == []
    assert crawl("books", web.url, browser=True).form_pages == [f"{web.url}/"]


def test_the_summary_names_what_sources_agree_on_beyond_the_topic(internet, crawl):
    seeds = [f"http://shop{letter}.test/" for letter in "abcd"]
    form = search_form("Author", "Title", "Provenance")
    internet.pages |= dict.fromkeys(seeds, page("Rare books", form))
    assert crawl("books", *seeds).status.agreed_attributes == ["provenance"]


def test_another_topics_form_on_a_rechecked_page_is_not_gone(internet, crawl):
    both = page(
        "Books and cars", BOOK_FORM, search_form("Make", "Model", "Mileage", action="/cars")
    )
    seeds = ["http://a.test/", "http://b.test/"]
    internet.pages |= dict.fromkeys(seeds, both)
    crawl("any", *seeds)
    crawl("books", *seeds, concurrency=1)
    assert len(list(crawler.search())) == 4


def test_a_form_that_differs_at_each_load_is_one_form_and_stays_quiet(serve, crawl):
    draw = random.Random(1)

    def answer(hit):
        token, name = ("".join(draw.choices(string.ascii_letters, k=12)) for _ in range(2))
        form = re.sub('action="[^"]*"', f'action="/{token}/find"', BOOK_FORM)
        form = form.replace("</form>", f"<input name={name} hidden></form>")
        return page(f"Books {hit.url}", form, link("/a", "Search"), link("/b", "Advanced search"))

    web = serve(dict.fromkeys(["/", "/a", "/b"], answer))
    statuses = [crawl("books", web.url).status for _ in range(2)]
    assert [(status.forms, status.new_forms) for status in statuses] == [(1, 1), (1, 0)]
    assert history(1) == ["new"]


@pytest.mark.parametrize(("stays", "kinds"), [(False, ["changed"]), (True, ["new"])])
def test_no_form_is_announced_before_it_is_known_not_to_have_moved(shop, crawl, stays, kinds):
    fuller = search_form("Author", "Title", "ISBN", "Publisher")
    shop.pages["/"] = page("Books", SEARCH_BOX, fuller)
    if not stays:
        del shop.pages["/advanced"]
    with closing(sqlite3.connect("formscout.db")) as catalog:
        catalog.executescript(
            """CREATE TABLE ever (kind);
            CREATE TRIGGER note AFTER INSERT ON form_changes
            BEGIN INSERT INTO ever VALUES (new.kind); END"""
        )
        crawl("books", shop.url)
        assert [kind for (kind,) in catalog.execute("SELECT kind FROM ever")] == kinds
