import socket
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import feedparser
import lxml.html
import pytest

from crawler.addons.contexts.reader import passwords
from crawler.addons.contexts.reader.accounts import add_reader
from crawler.addons.contexts.routes.bookmarks import MAX_EXPORT_BYTES
from crawler.addons.contexts.routes.common import SIGN_INS_AT_ONCE
from tests.support.namesakes import PAGES, PASSWORD, SOURCES, mined, music, share
from tests.support.service import TOKEN
from tests.support.sightings import sighting, store
from tests.support.waiting import wait_for
from tests.support.web import Answer


@pytest.fixture
def service(start_service):
    return start_service(token=TOKEN)


def select(reply, path):
    assert reply.status_code == 200, reply.text
    return lxml.html.fromstring(reply.text).xpath(path)


def like(client, url):
    assert client.post("/read/opinion", data={"url": url, "kind": "rating", "value": 5}).is_success


def test_a_stranger_gets_only_the_sign_in_and_a_reader_no_operators_rights(service, join):
    for path in ("", "/page?url=x", "/interests", "/bookmarks", "/trails", "/profile.json"):
        for client in (service.stranger, service.client):
            assert client.get(f"/read{path}").headers["location"].startswith("/read/sign-in")
    ada = join(service, "ada")
    cookie = {"Cookie": f"formscout_reader={ada.cookies['formscout_reader']}"}
    for path in ("/api/readers", "/api/forms", "/api/links", "/contexts/readers"):
        assert service.stranger.get(path, headers=cookie).status_code == 401
    ada.post("/read/sign-out")
    assert service.stranger.get("/read", headers=cookie).status_code == 303
    form = {"name": "ada", "password": PASSWORD, "next": "//elsewhere.test/"}
    assert ada.post("/read/sign-in", data=form).url == f"{service.url}/read"


def test_the_reader_keeps_the_crawlers_rules_and_says_why(service, join, bush_web):
    bush_web.pages["/robots.txt"] = "User-agent: *\nDisallow: /garden"
    bush_web.pages["/a.pdf"] = Answer("%PDF", headers={"Content-Type": "application/pdf"})
    ada = join(service, "ada")
    for url, status, cause in (
        (f"{bush_web.url}/garden", 403, "robots.txt forbids"),
        (f"{bush_web.url}/a.pdf", 502, "not a web page"),
        (f"{bush_web.url}/gone", 502, "status 404"),
        ("javascript:go()", 400, "is not an http"),
    ):
        reply = ada.get("/read/page", params={"url": url})
        assert (reply.status_code, cause in reply.text) == (status, True)
    assert "/garden" not in bush_web.fetched


def test_a_private_address_is_refused_unless_the_operator_allows_it(start_service, join, bush_web):
    ada = join(start_service(allow_private=False), "ada")
    assert ada.get("/read/page", params={"url": f"{bush_web.url}/garden"}).status_code == 403
    assert bush_web.hits == []


def test_an_address_is_fetched_only_with_proof_that_the_reader_asked(service, join, bush_web):
    ada, garden = join(service, "ada"), {"url": f"{bush_web.url}/garden"}
    del ada.headers["Referer"]
    for path in ("/read/page", "/read/bookmark"):
        for headers in (
            {},
            {"Referer": bush_web.url},
            {"Sec-Fetch-Site": "same-site"},
            {"Sec-Fetch-Site": "same-origin", "Referer": f"{service.url}/read/sign-in?next=x"},
        ):
            reply = ada.get(path, params=garden, headers=headers)
            assert select(reply, "//h1/text()") == ["Open this page?"]
            assert select(reply, "//input[@name='back']/@value") == ["/read"]
    assert bush_web.hits == []
    assert (
        "secateurs" in ada.get("/read/page", params=garden, headers={"Sec-Fetch-Site": "none"}).text
    )


def test_loading_images_leaves_out_private_and_denied_addresses(start_service, join, internet):
    hosts = ("pictures.test", "10.0.0.1", "0x7f.1", "[::1]", "app.localhost", "denied.test")
    pictures = "".join(f'<img src="http://{host}/a.png" alt="A singer">' for host in hosts)
    internet.pages["http://songs.test/"] = music("Pictures", pictures)
    service = start_service(allow_private=False, allow_hosts=(), deny_hosts=("denied.test",))
    reply = join(service, "ada").get("/read/page?url=http://songs.test/&images=1")
    assert select(reply, "//*[@id='borrowed']//img/@src") == ["http://pictures.test/a.png"]


def test_a_site_cannot_follow_readers_by_cookie(service, join, bush_web):
    bush_web.pages["/first"] = Answer("Hello", headers={"Set-Cookie": "who=1"})
    ada = join(service, "ada")
    for path in ("/first", "/garden"):
        assert ada.get("/read/page", params={"url": bush_web.url + path}).is_success
    assert not any("cookie" in hit.headers or "referer" in hit.headers for hit in bush_web.hits)


def test_a_subscription_brings_new_links_and_forms_as_a_page_and_a_feed(service, join, bush_web):
    ada, bo = join(service, "ada"), join(service, "bo")
    like(ada, f"{bush_web.url}/music/singers")
    (path,) = select(ada.get("/read/interests"), "//main//h2/a/@href")
    (feed,) = select(
        ada.post(f"{path}/subscription", data={"wanted": True}), "//*[@id='feed']/@href"
    )
    share(service.catalog, mined("/music/albums"), mined("/hypertext/history"))
    store(service.catalog, sighting("artist", topic="music", page_title="Songs <b>"))

    new = select(ada.get(path), "//li[.//*[text()='new']]//h3/a/text()")
    assert new == ["Hounds of Love", "Songs <b>"]
    parsed = feedparser.parse(service.stranger.get(feed).content)
    assert not parsed.bozo and parsed.version == "atom10"
    titles = [entry.title for entry in parsed.entries]
    assert titles == ["Search form: Songs <b>", "Hounds of Love", "Kate Bush"]

    topic = tomllib.loads(ada.get(f"{path}/topic.toml").text)
    assert topic["seeds"] == [f"{bush_web.url}/"] and "kate bush" in topic["vocabulary"]
    assert bo.get(path).status_code == bo.get(f"{path}/topic.toml").status_code == 404
    assert bo.post(f"{path}/subscription", data={"wanted": False}).status_code == 404
    ada.post(f"{path}/subscription", data={"wanted": False})
    assert service.stranger.get(feed).status_code == 404


def subscribed(reader, url):
    like(reader, url)
    (path,) = select(reader.get("/read/interests"), "//main//h2/a/@href")
    reply = reader.post(f"{path}/subscription", data={"wanted": True})
    return path, select(reply, "//*[@id='feed']/@href")[0]


NEW = "//li[.//*[text()='new']]//h3/a/text()"


def test_a_subscription_outlasts_the_rating_that_began_it(service, join, bush_web):
    ada, url = join(service, "ada"), f"{bush_web.url}/music/singers"
    path, feed = subscribed(ada, url)
    rate = partial(ada.post, "/read/opinion")
    rate(data={"url": url, "kind": "rating", "value": 3})
    assert service.stranger.get(feed).is_success
    like(ada, url)
    assert select(ada.get("/read/interests"), "//main//h2/a/@href") == [path]
    assert select(ada.get(path), NEW) == []  # her own page's links came back, and are no news
    rate(data={"url": url, "kind": "rating", "value": 1})
    reply = ada.post(f"{path}/subscription", data={"wanted": False})
    assert select(reply, "//main//h2/text()") == ["No interests yet"]


def test_news_is_marked_until_it_is_seen_and_all_of_it_can_be_reached(service, join, bush_web):
    ada = join(service, "ada")
    path, feed = subscribed(ada, f"{bush_web.url}/music/singers")
    songs = [f'<a href="/song/{n}">Fairlight piano {n}</a>. ' for n in range(70)]
    share(service.catalog, mined("/songs", music("Songs", *songs)))
    first = ada.get(path)
    second = ada.get(select(first, "//a[@rel='next']/@href")[0])
    assert len({*select(first, NEW), *select(second, NEW)}) == 70
    assert len(feedparser.parse(service.stranger.get(feed).content).entries) == 71
    share(service.catalog, mined("/again", music("Again", songs[0])), mined("/music/albums"))
    assert select(ada.get(path), NEW) == ["Hounds of Love"]
    assert select(ada.get(path), NEW) == []


def test_bookmarks_of_places_on_one_page_are_kept_apart_and_fetch_it_once(service, join, bush_web):
    ada, url = join(service, "ada"), f"{bush_web.url}/garden"
    export = "".join(f'<DT><A HREF="{url}#{name}">{name}</A>' for name in ("buds", "mulch"))
    reply = ada.post("/read/bookmarks/import", files={"file": export.encode()})
    anchors = {href.partition("#")[2] for href in select(reply, "//h3/a/@href")}
    assert anchors == {"page-buds", "page-mulch"}
    wait_for(lambda: ada.get("/read/profile.json").json()["interests"])
    for name, left in (("buds", 1), ("mulch", 0)):
        ada.post("/read/bookmark/delete", data={"url": f"{url}#{name}"})
        profile = ada.get("/read/profile.json").json()
        assert len(profile["bookmarks"]) == len(profile["interests"]) == left
    assert bush_web.fetched == ["/garden"]


def test_bookmarks_are_found_in_any_letter_case(service, join, bush_web):
    ada = join(service, "ada")
    form = {"url": f"{bush_web.url}/garden", "title": "Ökologie", "keywords": "Розы, Straße"}
    ada.post("/read/bookmark", data=form)
    for words in ("ökologie", "ÖKOLOGIE розы", "STRASSE"):
        reply = ada.get("/read/bookmarks", params={"q": words})
        assert select(reply, "//h3/a/text()") == ["Ökologie"]


def test_a_readers_error_page_leads_back_to_the_reader(service, join):
    ada = join(service, "ada")
    for path in ("/read/nowhere", "/read/interests/9", "/read/join?invitation=old"):
        reply = ada.get(path, headers={"Accept": "text/html"})
        links = lxml.html.fromstring(reply.text).xpath("//a/@href")
        assert (reply.status_code, set(links)) == (404, {"#main", "/read"})


def test_inviting_a_name_that_is_taken_asks_first(service):
    invite = partial(service.client.post, "/contexts/readers")
    (link,) = select(invite(data={"name": "ada"}), "//pre/code/text()")
    asked = invite(data={"name": "Ada"})
    assert "named ada already" in asked.text and not select(asked, "//pre")
    assert service.stranger.get(link).is_success
    assert select(invite(data={"name": "ada", "sure": True}), "//pre/code/text()") != [link]


def test_an_uploaded_export_is_read_in_the_background(service, join, bush_web):
    ada = join(service, "ada")
    icon = "x" * 2_000_000
    export = f'<DL><DT><A HREF="{bush_web.url}/garden" ICON="{icon}">Rosé</A></DL>'
    reply = ada.post("/read/bookmarks/import", files={"file": export.encode("utf-16")})
    assert select(reply, "//h3/a/text()") == ["Rosé"]
    wait_for(lambda: ada.get("/read/profile.json").json()["interests"])


def test_a_strangers_upload_is_turned_away_before_it_is_sent(service):
    with socket.create_connection(("127.0.0.1", service.client.base_url.port), 120) as connection:
        connection.sendall(
            b"POST /read/bookmarks/import HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            b"Content-Type: multipart/form-data; boundary=x\r\nContent-Length: 20000000\r\n\r\n"
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 303")


def test_a_wrong_upload_is_refused(service, join):
    ada, path = join(service, "ada"), "/read/bookmarks/import"
    assert ada.post(path, data={"file": "text"}).status_code == 400
    broken = {"Content-Type": "multipart/form-data; boundary=x"}
    assert ada.post(path, content=b"no boundary", headers=broken).status_code == 400
    assert ada.post(path, files={"file": b"x" * MAX_EXPORT_BYTES}).status_code == 413


def test_a_crowd_that_signs_in_holds_up_no_other_route(service, join):
    ada, form, crowd = join(service, "ada"), {"name": "nobody", "password": PASSWORD}, 45
    with ThreadPoolExecutor(crowd) as pool, passwords._hashing, passwords._hashing:
        tries = [
            pool.submit(service.stranger.post, "/read/sign-in", data=form) for _ in range(crowd)
        ]
        wait_for(lambda: sum(each.done() for each in tries) == crowd - SIGN_INS_AT_ONCE)
        assert ada.get("/read").is_success
        for path in ("/read/join", "/read/profile/password"):
            assert ada.post(path).headers["Retry-After"] == "5"
    statuses = sorted(each.result().status_code for each in tries)
    assert statuses == [400] * SIGN_INS_AT_ONCE + [429] * (crowd - SIGN_INS_AT_ONCE)
    assert ada.post("/read/sign-in", data=form | {"name": "ada"}).is_success


def test_feedback_on_a_search_orders_it_and_can_be_taken_back(service, join, bush_web):
    share(service.catalog, *(mined(path, site=bush_web.url) for path in SOURCES))
    ada, search = join(service, "ada"), "/read/search?q=bush"
    first, *others = select(ada.get(search), "//input[@name='url']/@value")
    form = {"url": first, "kind": "relevance", "back": search}
    reply = ada.post("/read/opinion", data=form | {"value": 0})
    assert select(reply, "//input[@name='url']/@value") == [*others, first]
    reply = ada.post("/read/opinion", data=form | {"value": ""})
    assert select(reply, "//input[@name='url']/@value") == [first, *others]


def test_a_wrong_bookmark_keeps_what_was_typed(service, join, bush_web):
    form = {"url": f"{bush_web.url}/garden", "title": "x" * 301, "private_comment": "<my notes>"}
    reply = join(service, "ada").post("/read/bookmark", data=form)
    assert reply.status_code == 400 and "&lt;my notes&gt;" in reply.text


def test_erasing_must_be_confirmed_and_can_close_the_account(service, join):
    ada = join(service, "ada")
    assert ada.post("/read/profile/erase").status_code == 400
    assert ada.post("/read/profile/erase", data={"sure": True, "account": True}).is_success
    assert service.client.get("/api/readers").json()["items"] == []


def test_the_operator_queries_the_linkbase_and_invites_readers(service):
    share(service.catalog, *map(mined, SOURCES))
    api = service.client
    text = {"text": PAGES["/music/review"]}
    context = api.post("/api/context-matches", json=text).json()["context"]
    assert context in api.get("/api/contexts").json()["items"]
    assert len(api.get(f"/api/contexts/{context['id']}").json()["pages"]) == 2
    links = api.get("/api/links", params={"context": context["id"], "phrase": "Bush"}).json()
    assert [link["url"] for link in links["items"]] == ["http://bush.test/people/kate"]
    assert select(api.get("/contexts?q=xanadu"), "//tbody/tr[1]/th/text()") == ["Xanadu"]
    assert len(select(api.get("/contexts"), "//main//h2/a")) == 2
    invitation = api.post("/api/readers", json={"name": "ada"}).json()["url"]
    assert service.stranger.get(invitation).is_success
    assert api.post("/api/readers", json={"name": "two words"}).status_code == 400
    assert api.delete("/api/readers/ada").status_code == 204
    assert service.stranger.get(invitation).status_code == 404


def enter(tab, service, name):
    tab.goto(service.client.post("/api/readers", json={"name": name}).json()["url"])
    tab.get_by_label("Password").fill(PASSWORD)
    tab.get_by_role("button", name="Start reading").click()
    tab.wait_for_url("**/read")


def read(tab, service, url):
    tab.goto(f"{service.url}/read")
    tab.get_by_label("Address").fill(url)
    tab.get_by_role("button", name="Read", exact=True).click()
    tab.wait_for_selector("#context")


def test_in_chromium_one_phrase_leads_to_different_places_in_two_contexts(service, bush_web, tab):
    share(service.catalog, *(mined(path, site=bush_web.url) for path in SOURCES))
    store(service.catalog, sighting("artist", page="http://songs.test/", topic="music"))
    enter(tab, service, "ada")
    found = {}
    for path in ("/hypertext/essay", "/music/review"):
        read(tab, service, bush_web.url + path)
        tab.locator("a.added").get_by_text("Bush", exact=True).click()
        tab.wait_for_selector("#destinations")
        places = tab.locator("#destinations .address").all_inner_texts()
        forms = [link.get_attribute("href") for link in tab.locator("#forms .button").all()]
        found[path] = [place.partition("/")[2] for place in places], forms
    assert found == {
        "/hypertext/essay": (["people/vannevar"], []),
        "/music/review": (["people/kate"], ["http://songs.test/find?artist=Bush"]),
    }


def test_in_chromium_one_reader_cannot_see_anothers_private_activity(
    service, bush_web, chromium, tab
):
    ada, bo = chromium.new_context().new_page(), tab
    enter(ada, service, "ada"), enter(bo, service, "bo")

    def bookmark(path, comment):
        read(ada, service, bush_web.url + path)
        ada.get_by_role("link", name="Bookmark", exact=True).click()
        ada.get_by_label("Private comment").fill("For my eyes")
        ada.locator("[name=public_comment]").fill(comment)
        for box in ada.get_by_role("checkbox").all():
            box.check()
        ada.get_by_role("button", name="Save").click()
        ada.get_by_role("link", name="Edit the bookmark").wait_for()

    bookmark("/music/albums", "Everyone should hear it")
    ada.get_by_role("switch").click()
    ada.wait_for_selector("[role=switch][aria-checked=true]")
    bookmark("/music/singers", "Said in private")
    read(ada, service, f"{bush_web.url}/music/review")
    assert "Kate Bush" in ada.locator("a.added").all_inner_texts()
    private_phrase = ada.locator("a.added", has_text="Kate Bush").get_attribute("href")

    read(bo, service, f"{bush_web.url}/music/review")
    bo.get_by_role("button", name="Excellent").click()
    bo.wait_for_selector("[aria-pressed=true]")
    assert bo.locator("a.added").all_inner_texts() == ["Hounds of Love"]
    seen = bo.content()
    for path in ("/read", "/read/bookmarks", "/read/trails", "/read/search?q=bush", private_phrase):
        bo.goto(service.url + path)
        seen += bo.content()
    assert "Everyone should hear it" in seen
    for secret in ("Said in private", "For my eyes", "Singers of the", "singers", "people/kate"):
        assert secret not in seen


def test_in_chromium_a_private_tab_stays_private_after_another_ends_the_mode(
    service, bush_web, tab
):
    bush_web.pages["/people/kate"] = music("Kate")
    enter(tab, service, "ada")
    read(tab, service, f"{bush_web.url}/music/singers")
    tab.get_by_role("switch").click()
    tab.wait_for_selector("[role=switch][aria-checked=true]")
    other = tab.context.new_page()
    other.goto(f"{service.url}/read")
    other.get_by_role("switch").click()
    other.wait_for_selector("[role=switch][aria-checked=false]")

    tab.get_by_role("button", name="Excellent").click()
    tab.wait_for_selector("[aria-pressed=true]")
    tab.locator("#borrowed a:not(.added)", has_text="Kate Bush").click()
    tab.get_by_role("link", name="Bookmark", exact=True).click()
    tab.get_by_role("button", name="Save").click()
    tab.get_by_role("link", name="Edit the bookmark").wait_for()
    tab.wait_for_selector("[role=switch][aria-checked=true]")
    profile = other.evaluate("fetch('/read/profile.json').then(reply => reply.json())")
    assert [each["private"] for each in (*profile["opinions"], profile["visits"][0])] == [True] * 2
    assert service.client.get("/api/links").json()["items"] == []


def test_in_chromium_the_bookmarklet_opens_a_page_that_loads_nothing_unasked(
    service, bush_web, tab
):
    bush_web.pages["/busy"] = music("Busy", '<img src="/pixel.png"><script src="/a.js"></script>')
    enter(tab, service, "ada")
    bookmarklet = tab.locator("#bookmarklet").get_attribute("href")
    tab.goto(f"{bush_web.url}/busy")
    tab.evaluate("code => void setTimeout(() => location.href = code)", bookmarklet)
    button = tab.get_by_role("button", name="Read it")
    button.wait_for()
    bush_web.hits.clear()
    button.click()
    tab.wait_for_selector("#context")
    tab.wait_for_load_state("load")
    assert [url for url in bush_web.fetched if url != "/favicon.ico"] == ["/busy"]
    tab.get_by_role("link", name="Load 1 image").click()
    tab.wait_for_selector("#borrowed img", state="attached")
    hit = wait_for(lambda: next((hit for hit in bush_web.hits if hit.url == "/pixel.png"), None))
    assert "referer" not in hit.headers


def test_in_chromium_over_plain_http_our_links_open_and_others_ask(
    start_service, bush_web, chromium, chromium_path
):
    service = start_service(public_url="http://reader.test", token="the-operators-own-token")
    add_reader(service.catalog, "ada", PASSWORD)
    ours = service.url.replace("127.0.0.1", "reader.test")
    link = f"{ours}/read/page?url={bush_web.url}/hypertext/history"
    bush_web.pages["/elsewhere"] = f'<a rel="noreferrer" href="{link}">Go</a>'
    bush_web.pages["/xanadu"] = music("A pleasure dome")
    names = "--host-resolver-rules=MAP reader.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    tab = chromium.browser_type.launch(
        executable_path=chromium_path, args=[names, "--no-proxy-server"]
    ).new_page()
    tab.set_default_timeout(90_000)
    tab.goto(link)
    assert not tab.evaluate("isSecureContext")
    tab.get_by_label("Name").fill("ada")
    tab.get_by_label("Password").fill(PASSWORD)
    tab.get_by_role("button", name="Sign in").click()
    tab.get_by_role("button", name="Read it").wait_for()
    tab.goto(f"{bush_web.url}/elsewhere")
    tab.get_by_role("link").click()
    tab.get_by_role("button", name="Read it").wait_for()
    assert "/hypertext/history" not in bush_web.fetched
    tab.get_by_role("button", name="Read it").click()
    tab.locator("#borrowed").get_by_role("link", name="Xanadu").click()
    tab.get_by_role("heading", name="A pleasure dome").wait_for()
    tab.get_by_role("link", name="Bookmark", exact=True).click()
    tab.get_by_role("button", name="Save").click()
    tab.get_by_role("link", name="Edit the bookmark").wait_for()
