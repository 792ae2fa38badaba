"""The service among the programs that it is used with: workers, Chromium, nginx and Newsboat."""

import os
import socket
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from crawler.service.guesses import FREE_GUESSES
from tests.support.namesakes import PASSWORD, mined, share
from tests.support.programs import program
from tests.support.service import TOKEN
from tests.support.shops import results
from tests.support.sightings import sighting, store
from tests.support.sites import bookshop
from tests.support.waiting import wait_for

expect.set_options(timeout=90_000)


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def test_a_crawl_started_on_the_pages_is_run_by_a_worker(
    start_service, postgresql_url, serve, tab, formscout
):
    service, web = start_service(db=postgresql_url), serve(bookshop())
    tab.goto(f"{service.url}/crawls?topic=books")
    tab.get_by_label("Seed sites").first.fill(web.url)
    tab.get_by_label("Stay on the seed sites").check()
    press(tab, "Start crawl")
    expect(tab.get_by_text("It waits for a worker")).to_be_visible()
    formscout("worker", "--until-idle", "--db", postgresql_url)
    expect(tab.locator("#state")).to_have_text("finished")
    tab.get_by_role("link", name="See the forms").click()
    expect(tab.get_by_role("link", name="Advanced book search")).to_be_visible()


def test_a_script_driven_form_is_queried_on_its_page(start_service, serve, shelf, tab):
    page = """<div class=search><input type=search id=box placeholder="Search books">
        <button id=go>Search</button></div><div id=out></div><script>go.onclick = async () =>
        out.innerHTML = await (await fetch("/find?q=" + box.value)).text()</script>"""
    form = shelf.add(serve({"/": page, "/find": results}).url + "/")
    tab.goto(f"{start_service(browser=True).url}/forms/{form}")
    expect(tab.locator(".facts")).to_contain_text("Yes, in the browser")
    tab.locator(".criteria input").fill("Eliot")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("link", name="Middlemarch")).to_be_visible()


@pytest.fixture
def behind_nginx(start_service, self_signed, tmp_path, pytestconfig):
    """The service, with deploy/nginx.conf before it."""
    nginx = program("nginx")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    service = start_service(token=TOKEN, public_url=f"https://localhost:{port}")
    site = (pytestconfig.rootpath / "deploy/nginx.conf").read_text()
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "http://127.0.0.1:8000": service.url,
        "/etc/ssl/formscout.pem": "site.pem",
        "/etc/ssl/private/formscout.pem": "site.pem",
    }.items():
        site = site.replace(theirs, ours)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    Path("nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {folders}\n{site} }}"
    )
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            wait_for(lambda: Path("nginx.pid").exists() or proxy.poll() is not None)
            yield service
        finally:
            proxy.terminate()


def test_behind_nginx_the_operator_and_a_reader_work_over_tls(behind_nginx, chromium):
    public = behind_nginx.settings.public_url
    store(behind_nginx.catalog, sighting("author"))
    tab = chromium.new_context(ignore_https_errors=True).new_page()
    tab.set_default_timeout(90_000)
    tab.goto(f"{public}/forms/1")
    tab.get_by_label("Token").fill(TOKEN)
    press(tab, "Sign in")
    press(tab, "Not relevant")
    expect(tab.get_by_text("Marked as not relevant")).to_be_visible()
    tab.goto(f"{public}/changes")
    press(tab, "Make a feed address")
    expect(tab.locator("#feed code")).to_contain_text(f"{public}/changes.atom?key=")

    tab.goto(f"{public}/contexts/readers")
    tab.get_by_label("Name").fill("ada")
    press(tab, "Make an invitation")
    tab.goto(tab.locator("pre code").inner_text())
    tab.get_by_label("Password").fill(PASSWORD)
    press(tab, "Start reading")
    tab.get_by_role("link", name="Bookmarks", exact=True).click()
    Path("marks.html").write_text(f'<DL><DT><A HREF="http://a.test/" ICON="{"x" * 2**21}">A</A>')
    tab.get_by_label("Your browser's export").set_input_files("marks.html")
    press(tab, "Import")
    expect(tab.get_by_text("1 bookmark imported")).to_be_visible()
    assert [cookie["secure"] for cookie in tab.context.cookies()] == [True, True]

    def guess(number):
        headers = {"Authorization": f"Bearer {number}", "X-Forwarded-For": f"192.0.2.{number}"}
        return behind_nginx.stranger.get(f"{public}/api/forms", headers=headers).status_code

    assert [guess(number) for number in range(FREE_GUESSES + 1)][-1] == 429


def newsboat(*feeds):
    """Reloads the feeds, and gives the title and address of each item that it now holds."""
    Path("urls").write_text("\n".join(feeds))
    command = [
        program("newsboat"),
        "-u",
        "urls",
        "-c",
        "cache.db",
        "-C",
        os.devnull,
        "-x",
        "reload",
    ]
    subprocess.run(
        command, env={"HOME": str(Path.cwd()), "LANG": "C.UTF-8"}, check=True, timeout=120
    )
    with closing(sqlite3.connect("cache.db")) as cache:
        return sorted(cache.execute("SELECT title, url FROM rss_item"))


def test_newsboat_follows_both_feeds_and_sees_each_item_once(start_service, join, bush_web):
    service, singers = start_service(token=TOKEN), f"{bush_web.url}/music/singers"
    ada = join(service, "ada")
    ada.post("/read/opinion", data={"url": singers, "kind": "rating", "value": 5})
    session = ada.post("/api/reader/session", json={"name": "ada", "password": PASSWORD}).json()
    ada.headers["Authorization"] = f"Bearer {session['token']}"
    interest = f"/api/reader/interests/{ada.get('/api/reader/interests').json()['items'][0]['id']}"
    ada.put(f"{interest}/subscription")
    feeds = (
        service.client.put("/api/changes/feed").json()["url"],
        ada.get(f"{interest}/news").json()["feed"],
    )

    store(service.catalog, sighting("author"))
    first = newsboat(*feeds)
    assert [title for title, _ in first] == ["Kate Bush", "New form on books.test"]
    assert first[1][1] == f"{service.url}/forms/1"
    share(service.catalog, mined("/music/albums"))
    service.client.delete("/api/changes/feed")
    store(service.catalog, sighting("make", page="http://cars.test/", topic="autos"))
    assert [title for title, _ in newsboat(*feeds)] == ["Hounds of Love", *(t for t, _ in first)]
