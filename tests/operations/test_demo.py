import json
import socket

import pytest

from crawler.errors import RefusedError
from crawler.net.client import Client
from crawler.net.messages import Request
from crawler.operations import demo
from crawler.pages.links import read_links
from crawler.pages.parse import parse_page
from crawler.settings import Settings


@pytest.fixture
def client():
    return Client(Settings(allow_private=True, delay=0))


@pytest.fixture
def sites(client):
    """Each site's address, by the first word of its name."""
    with demo.demo_web() as seed_url:
        yield {link.text.split()[0]: link.url for link in links(client.get(seed_url))}


def links(reply):
    assert reply.status == 200, reply.url
    return read_links(parse_page(reply.url, reply.body, reply.headers))


def titles(reply):
    return [link.text for link in links(reply) if "/book/" in link.url]


def test_every_link_leads_to_a_page_on_loopback_and_robots_txt_closes_one(client, sites):
    seen, closed = [sites["Directory"]], []
    for url in seen:
        assert url.startswith("http://127.0.0.1:")
        try:
            seen += [link.url for link in links(client.get(url)) if link.url not in seen]
        except RefusedError:
            closed.append(url)
    assert len(seen) > 25
    assert closed == [sites["Eastmere"] + "staff/"]


@pytest.mark.parametrize(
    "site, search, found",
    [
        ("Harbour", "search?q=dickens+house", ["Bleak House"]),
        (
            "Harbour",
            "search?author=austen&binding=Paperback&max_price=7",
            ["Sense and Sensibility"],
        ),
        ("Eastmere", "opac/results?ti=&au=Brontë&yr_to=1850", ["Jane Eyre", "Wuthering Heights"]),
        ("Eastmere", "opac/results?yr_from=1920", ["Der Process"]),
        ("Eastmere", "opac/results?yr_from=soon", []),
        ("Paper", "find?s=whitman", ["Leaves of Grass"]),
        ("Antiquariat", "treffer?verfasser=kafka&jahr=1915", ["Die Verwandlung"]),
    ],
)
def test_searches_return_records(client, sites, site, search, found):
    assert titles(client.get(sites[site] + search)) == found


def test_a_search_by_post(client, sites):
    request = Request("POST", sites["Quill"] + "stock/matches", "txtWriter=Eliot&btnFind=Find")
    assert titles(client.send(request)) == ["Middlemarch", "Silas Marner"]


def test_one_site_leaves_its_search_to_a_script(client, sites):
    assert client.get(sites["Wren"] + "app.js").headers["content-type"].startswith("text/javas")
    found = json.loads(client.get(sites["Wren"] + "api/books?q=house&author=dickens").body)
    assert (found["total"], found["books"][0]["title"]) == (1, "Bleak House")


def test_results_come_in_pages(client, sites):
    first = client.get(sites["Eastmere"] + "opac/results?su=fiction")
    (next_url,) = [link.url for link in links(first) if link.text == "Next page"]
    assert len(titles(first)) == 10
    assert titles(client.get(next_url)) == ["Der Process", "Effi Briest", "Der Schimmelreiter"]


def test_a_site_keeps_its_port_where_that_is_free(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(demo, "FIRST_PORT", port)
        with demo.demo_web() as seed_url:
            assert seed_url != f"http://127.0.0.1:{port}/"
    for _ in range(2):
        with demo.demo_web() as seed_url:
            assert seed_url == f"http://127.0.0.1:{port}/"
