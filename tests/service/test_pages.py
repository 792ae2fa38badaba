"""The main paths through the pages, in Chromium."""

import json
import threading
from dataclasses import replace

from playwright.sync_api import expect

from crawler.forms.model import Field, Option
from tests.support.service import TOKEN
from tests.support.sightings import sighting, store
from tests.support.sites import BOOK_FORM, BOOK_WORDS, link, page, search_form

expect.set_options(timeout=90_000)


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True)


def test_sign_in_search_by_keyboard_export_copy_and_correct(start_service, tab):
    service = start_service(token=TOKEN)
    trail = ("http://books.test/", "http://books.test/shelves")
    store(service.catalog, sighting("author", "isbn", page_title="Old books", trail=trail))
    store(service.catalog, sighting("make", page="http://cars.test/", topic="autos"))
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])

    tab.goto(f"{service.url}/topics")
    tab.get_by_label("Token").fill(TOKEN)
    tab.keyboard.press("Enter")
    tab.wait_for_url(f"{service.url}/topics")
    tab.keyboard.press("/")
    tab.wait_for_url(f"{service.url}/")
    tab.keyboard.press("/")
    tab.keyboard.type("writer\n")
    expect(tab.locator(".result")).to_have_count(1)

    tab.get_by_text("Export").press("Enter")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="jsonl").click()
    assert json.loads(download.value.path().read_text())["title"] == "Old books"

    tab.get_by_role("link", name="Old books").press("Enter")
    expect(tab.locator(".trail").first.locator("li")).to_have_text(
        ["books.test/", "/shelves", "/search"]
    )
    button(tab, "Copy").click()
    expect(button(tab, "Copied")).to_be_visible()
    copied = tab.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("curl ") and "http://books.test/find?author=&isbn=" in copied

    tab.get_by_label("It belongs under").select_option("music")
    button(tab, "Wrong topic").click()
    expect(tab.get_by_text("Moved to music")).to_be_visible()
    button(tab, "Not relevant").click()
    expect(tab.get_by_text("Marked as not relevant")).to_be_visible()
    assert service.client.get("/api/forms?q=writer").json()["total"] == 0
    button(tab, "Undo").click()
    expect(button(tab, "Not relevant")).to_be_visible()
    button(tab, "Sign out").click()
    expect(tab.get_by_label("Token")).to_be_visible()
    assert all(url.startswith(service.url) for url in asked)


def test_a_crawl_is_started_watched_stopped_and_resumed(service, serve, tab):
    go_on = threading.Event()

    def shelf(hit):
        if go_on.wait(0.3):
            return page("Books", BOOK_WORDS)
        return page("Books", BOOK_WORDS, search_form("Author", "Title", action=f"{hit.url}/find"))

    shelves = (link(f"/{a}{b}-books", "Search books") for a in "abcdefghi" for b in "abcdefghi")
    web = serve({"/": page("Bookshop", BOOK_WORDS, BOOK_FORM, *shelves), "*": shelf})
    tab.goto(f"{service.url}/topics/books")
    tab.get_by_role("link", name="Crawl", exact=True).click()
    tab.get_by_label("Seed sites").first.fill(web.url)
    button(tab, "Start crawl").click()

    expect(tab.locator("#forms")).not_to_have_text("0")  # with no reload
    button(tab, "Stop").click()
    expect(tab.locator("#state")).to_have_text("stopped")
    go_on.set()
    button(tab, "Resume").click()
    expect(tab.locator("#state")).to_have_text("finished")
    crawl = service.client.get("/api/crawls/1").json()
    expect(tab.locator("#pages")).to_have_text(str(crawl["pages"]))
    expect(tab.locator(".plot .line")).to_be_visible()
    expect(tab.locator(".site-table")).to_contain_text("a seed")


def test_a_topic_is_made_edited_and_scheduled(service, serve, tab):
    web = serve({"/": page("Wine cellar", search_form("Grape", "Vintage"))})
    tab.goto(f"{service.url}/topics")
    tab.get_by_label("Name").fill("Wine")
    tab.locator("[name=words]").fill("wine, grape variety")
    tab.get_by_label("Example sites").fill(web.url)
    button(tab, "Make topic").click()
    expect(tab.locator(".definition")).to_contain_text("grape variety")

    tab.get_by_role("link", name="Edit").click()
    editor = tab.get_by_label("The topic, as TOML")
    editor.fill(editor.input_value().replace("grape variety", "claret"))
    button(tab, "Save").click()
    expect(tab.locator(".definition")).to_contain_text("claret")

    tab.get_by_role("link", name="Schedule", exact=True).click()
    tab.get_by_label("Cron expression").fill("often")
    tab.get_by_label("Time zone").fill("Asia/Tokyo")
    button(tab, "Add schedule").click()
    expect(tab.get_by_role("alert")).to_contain_text("often")
    tab.get_by_label("Cron expression").fill("0 3 29 2 *")
    button(tab, "Add schedule").click()
    expect(tab.locator(".result")).to_contain_text("Asia/Tokyo")
    button(tab, "Remove schedule 1").click()
    expect(tab.get_by_text("Nothing is scheduled")).to_be_visible()


def test_crawled_text_stays_text_and_fits_a_phone(service, tab):
    markup = "\"'><b id=from-page>{{7*7}}\u202e" + "w" * 150
    field = Field(markup, "select", markup, options=(Option(markup, markup),))
    seen = sighting(field, page_title=markup, reason=markup, trail=("javascript:void(0)",))
    form = replace(seen.reading.form, heading=markup)
    store(service.catalog, replace(seen, reading=replace(seen.reading, form=form)))
    tab.set_viewport_size({"width": 360, "height": 700})
    for path in ("/", "/forms/1", "/topics/books", "/changes", "/topics", "/crawls", "/schedules"):
        assert tab.goto(service.url + path).ok
        assert not tab.locator("#from-page, a[href^=javascript]").count(), path
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360, path
    tab.goto(f"{service.url}/forms/1")
    expect(tab.locator("h1")).to_contain_text("<b id=from-page>{{7*7}}\ufffd")


def test_a_form_on_another_site_changes_nothing(service, serve, tab):
    store(service.catalog, sighting("author"))
    other = serve(
        {
            "/": f"""<form method="post" action="{service.url}/forms/1/correction">
                 <button name="kind" value="not-relevant">Send</button></form>"""
        }
    )
    tab.goto(other.url)
    button(tab, "Send").click()
    expect(tab.get_by_role("alert")).to_contain_text("another site")
    assert service.client.get("/api/forms/1").json()["status"] == "live"
