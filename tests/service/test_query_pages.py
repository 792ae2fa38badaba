import csv
import threading
from functools import partial

from crawler.service import kept_answers
from tests.support.shops import AUTHOR, FORMAT, results
from tests.support.web import Answer

SEARCH = "form[action$=query] .primary"


def visit(tab, service, path):
    tab.goto(service.url.rstrip("/") + path)


def test_the_pages_search_a_topic_and_a_form(shop, service, tab):
    _, form = shop(AUTHOR + FORMAT)
    hostile = "<ul><li><a href=/b/1>&lt;img src=x&gt;</a> by George Eliot</li></ul>"
    shop(pages={"/find?author=Eliot": hostile})
    tab.goto(service.url.rstrip("/") + "/topics/books")
    tab.fill("[name='is.author']", "Eliot")
    tab.fill("[name='is.format']", "Hardcover")
    tab.click("text=Search 2 forms")
    tab.wait_for_selector("text=2 records from 2 sources")
    assert sorted(tab.locator(".answer h3").all_inner_texts()) == ["<img src=x>", "Middlemarch"]
    assert "could not take format" in tab.inner_text(".answer")
    tab.goto(f"{service.url.rstrip('/')}/forms/{form}")
    tab.select_option("[name='is.format']", "Paperback")
    tab.click("form[action$=query] .primary")
    tab.wait_for_selector("text=5 records from 1 source")


def test_results_can_be_opened_again_without_asking_the_site(shop, service, tab, monkeypatch):
    web, form = shop(pages={"/b/10": "<h1>Middlemarch</h1>"})
    visit(tab, service, f"/forms/{form}")
    tab.fill("[name='is.author']", "Eliot")
    tab.click(SEARCH)
    tab.wait_for_selector("text=1 record from 1 source")
    address, asked = tab.url, len(web.fetched)
    tab.click("text=Middlemarch")
    tab.go_back()
    tab.reload()
    assert tab.inner_text(".answer h3") == "Middlemarch"
    assert "Middlemarch" in service.client.get(address).text
    assert not [url for url in web.fetched[asked:] if "find" in url]
    download = service.client.get(tab.get_attribute("text=Download CSV", "href"))
    assert [row["title"] for row in csv.DictReader(download.text.splitlines())] == ["Middlemarch"]

    monkeypatch.setattr(kept_answers, "MOST_ANSWERS", 1)
    service.client.post(f"/forms/{form}/query", data={"is.author": "Austen"})
    tab.reload()
    assert "no longer kept" in tab.inner_text("[role=alert]")
    assert tab.input_value("[name='is.author']") == "Eliot"


def test_a_list_that_is_cut_off_says_so_and_goes_on(shop, service, tab):
    books = [(f"Book{n}", "Anon") for n in range(130)]
    _, form = shop(pages={"/find": partial(results, books=books, size=60)})
    visit(tab, service, f"/forms/{form}")
    tab.click(SEARCH)
    tab.wait_for_selector("text=100 records from 1 source")
    assert tab.locator(".sources .badge").all_inner_texts() == ["incomplete"]
    tab.dblclick("text=Get more records")
    tab.wait_for_selector("text=130 records from 1 source")
    assert tab.locator(".answer h3").all_inner_texts() == [title for title, _ in books[100:]]
    assert tab.locator(".sources .badge.good").count() == 1


def test_each_source_is_shown_above_the_records_as_it_goes(shop, service, tab):
    release = threading.Event()
    shop()
    shop(pages={"/find": Answer(status=403)})
    shop(pages={"/find": lambda hit: release.wait(120) and results(hit)})
    tab.set_viewport_size({"width": 390, "height": 844})
    visit(tab, service, "/topics/books")
    tab.click(SEARCH)
    assert tab.inner_text("[role=alert]") == "Fill in at least one box."
    tab.fill("[name='is.author']", "Austen")
    tab.click(SEARCH)
    try:
        for state in ("10 records so far", "1 failed", "1 waiting"):
            tab.wait_for_selector(f"text={state}")
        top = "document.querySelector('.result').getBoundingClientRect().top"
        assert tab.evaluate(top) < 844
    finally:
        release.set()
    tab.wait_for_selector("text=20 records from 2 sources")


def test_our_form_can_ask_all_that_the_sites_can(shop, service, tab):
    formats = FORMAT.replace("Any", "All books").replace("<option>Hard", "<option selected>Hard")
    ticks = "".join(
        f"<label><input type=checkbox name=language value={code}{state}> {name}</label>"
        for code, name, state in (
            ("en", "English", " checked"),
            ("fr", "French", ""),
            ("de", "German", ""),
        )
    )
    web, form = shop(f"{AUTHOR}{formats}<fieldset><legend>Language</legend>{ticks}</fieldset>")
    for languages, sent in (({"French", "German"}, "&language=fr&language=de"), (set(), "")):
        visit(tab, service, f"/forms/{form}")
        tab.fill("[name='is.author']", "Eliot")
        tab.select_option("[name='is.format']", label="All books")
        for name in ("English", "French", "German"):
            tab.get_by_label(name).set_checked(name in languages)
        tab.click(SEARCH)
        tab.wait_for_selector("text=1 record from 1 source")
        assert web.fetched[-1] == f"/find?author=Eliot&format={sent}"


def test_a_test_shows_its_verdict_and_keeps_what_was_typed(shop, service, tab):
    _, form = shop()
    visit(tab, service, f"/forms/{form}")
    tab.fill("[name='is.author']", "Eliot")
    tab.click("text=Test with a few queries")
    tab.wait_for_selector("text=It works.")
    assert tab.input_value("[name='is.author']") == "Eliot"
