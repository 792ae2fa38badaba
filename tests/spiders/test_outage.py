import socket
import threading
import time
from itertools import pairwise

import pytest

from crawler.spiders.outage import OutageError
from tests.support.sites import BOOK_FORM, at, bookshop, page
from tests.support.web import Answer, forget_hosts


@pytest.fixture(autouse=True)
def _no_back_off(monkeypatch):
    monkeypatch.setattr("crawler.net.politeness.FIRST_BACK_OFF", 0.01)


@pytest.fixture
def names(monkeypatch):
    """A resolver. A name is on loopback, unless `names[name]()` raises or waits."""
    table, look_up = {}, socket.getaddrinfo

    def resolve(host, port, family=0, kind=0, protocol=0, flags=0):
        if host.endswith(".test") and not flags:
            table.get(host, table.get("*", lambda: None))()
            host = "127.0.0.1"
        return look_up(host, port, family, kind, protocol, flags | socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return table


def no_address():
    raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")


def closing(body):
    """So that no open connection outlives its server."""
    return Answer(body, headers={"Connection": "close"})


def states(crawled):
    return sorted(site.state for site in crawled.sites.values())


def test_a_dead_proxy_stops_the_crawl_and_costs_no_site(internet, serve, crawl, monkeypatch):
    internet.pages |= at("shop.test", bookshop())
    dead = serve()
    dead.close()
    with monkeypatch.context() as patch, pytest.raises(OutageError, match="proxy"):
        patch.setenv("http_proxy", dead.url)
        crawl("books", "http://shop.test/")
    status = crawl("books", "http://shop.test/", max_pages=3).status
    assert (status.id, status.state, status.pages) == (1, "finished", 3)


def test_a_proxy_that_wants_another_password_blames_no_site(internet, crawl):
    internet.pages["*"] = Answer(status=407)
    with pytest.raises(OutageError, match="password"):
        crawl("books", "http://a.test/", "http://b.test/")
    internet.pages["*"] = BOOK_FORM
    assert states(crawl("books", "http://a.test/", "http://b.test/")) == ["visited"] * 2


def test_a_lost_network_stops_every_run_until_it_is_back(serve, crawl, names):
    web = serve({"*": closing(page("Home", BOOK_FORM))})
    seeds = [f"http://{name}.test:{web.server_port}/" for name in "abcdef"]
    names["c.test"] = lambda: (names.update({"*": no_address}), no_address())
    for _ in range(2):
        with pytest.raises(OutageError, match="network"):
            crawl("books", *seeds, concurrency=1)
        forget_hosts()
    names.clear()
    crawled = crawl("books", *seeds)
    assert (crawled.status.id, states(crawled)) == (1, ["visited"] * 6)


def test_visited_sites_that_went_down_before_a_run_of_dead_ones_are_no_outage(serve, crawl, names):
    web = serve({"*": closing(page("Home", BOOK_FORM))})
    hosts = [f"{name}.test" for name in "abcdefghijklz"]
    names |= dict.fromkeys(hosts[4:-1], no_address)
    names["d.test"] = lambda: (names.update(dict.fromkeys(hosts[:3], no_address)), no_address())
    crawled = crawl(
        "books", *(f"http://{host}:{web.server_port}/" for host in hosts), concurrency=1
    )
    assert states(crawled) == ["failed"] * 9 + ["visited"] * 4


def test_refusals_from_every_site_stop_one_run_and_not_the_next(serve, crawl):
    earlier = [serve({"*": closing("<p>Home")}) for _ in range(3)]
    earlier[-1].pages["/sitemap.xml"] = lambda _: closing([w.close() for w in earlier] and "")
    dead = serve()
    dead.close()
    seeds = [web.url for web in (*earlier, dead)]
    with pytest.raises(OutageError, match="network"):
        crawl("any", *seeds, concurrency=1)
    assert states(crawl("any", *seeds)) == ["failed"] + ["visited"] * 3


def test_the_check_keeps_to_a_sites_crawl_delay(serve, crawl, names):
    web = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 0.4", "/": "<p>Home"})
    names["*"] = no_address
    crawl("any", web.url, "http://a.test/", "http://b.test/", "http://c.test/", concurrency=1)
    assert [hit.url for hit in web.hits].count("/robots.txt") > 1
    assert min(later.at - earlier.at for earlier, later in pairwise(web.hits)) >= 0.39


def test_sites_whose_names_hang_hold_up_no_other(serve, crawl, names):
    reached = threading.Event()
    web = serve({"/": lambda _: (reached.set(), BOOK_FORM)[1]})
    names |= {"*": lambda: (reached.wait(60), no_address()), "shop.test": lambda: None}
    seeds = [f"http://{name}.test:{web.server_port}/" for name in (*range(40), "shop")]
    crawled = crawl("books", *seeds)
    assert (crawled.status.forms, crawled.errors["dns"]) == (1, 40)


def test_a_seed_that_is_added_to_a_stopped_crawl_is_fetched(internet, serve, crawl, monkeypatch):
    internet.pages |= {"http://shop.test/": page("Home"), "http://shop.test/hidden": BOOK_FORM}
    dead = serve()
    dead.close()
    with monkeypatch.context() as patch, pytest.raises(OutageError):
        patch.setenv("http_proxy", dead.url)
        crawl("books", "http://shop.test/")
    status = crawl("books", "http://shop.test/hidden").status
    assert (status.id, status.forms) == (1, 1)


def test_a_server_error_shows_that_the_network_works(serve, crawl, names):
    web = serve({"*": closing("<p>Home")})
    names["d.test"] = lambda: (web.pages.update({"*": Answer(status=500)}), no_address())
    seeds = [f"http://{name}.test:{web.server_port}/" for name in "abcd"]
    assert states(crawl("any", *seeds, concurrency=1)) == ["failed"] + ["visited"] * 3


def test_a_slow_site_that_is_being_visited_shows_that_the_network_works(serve, crawl, names):
    web = serve({"*": closing("<p>Home")})
    seeds = [f"http://{name}.test:{web.server_port}/" for name in "abcde"]
    names["d.test"] = lambda: (names.update({"*": no_address}), no_address())
    with pytest.raises(OutageError):
        crawl("any", *seeds, concurrency=1)
    forget_hosts()
    delays = [1.5]
    names["e.test"] = lambda: time.sleep(delays.pop() if delays else 0)
    assert states(crawl("any", *seeds)) == ["failed"] + ["visited"] * 4
