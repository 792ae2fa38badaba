import gzip
import socket
import time
from itertools import repeat

import pytest

from tests.support.sites import at, bookshop, link
from tests.support.web import Answer


def drip():
    for _ in range(100):
        yield b"<p>"
        time.sleep(0.1)


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (lambda _: Answer(b"x" * 200_000), "too-large"),
        (lambda _: Answer(repeat(b"x" * 65536, 10_000)), "too-large"),
        (
            lambda _: Answer(
                gzip.compress(b" " * 20_000_000), headers={"Content-Encoding": "gzip"}
            ),
            "too-large",
        ),
        (lambda _: Answer(drip()), "timeout"),
    ],
    ids=["stated size", "unstated size", "gzip", "drip"],
)
def test_a_bad_reply_is_refused_and_counted_and_the_crawl_goes_on(serve, crawl, answer, kind):
    web = serve(bookshop(link("/bad")) | {"/bad": answer})
    crawled = crawl("books", web.url, max_body_bytes=100_000, download_timeout=3)
    assert (crawled.errors[kind], crawled.status.forms) == (1, 2)
    assert web.fetched.count("/bad") == (2 if "timeout" in crawled.errors else 1)


def test_what_is_not_html_is_left_unread(serve, crawl):
    film = Answer(repeat(b"x" * 65536, 10_000), headers={"Content-Type": "video/mp4"})
    crawled = crawl("books", serve(bookshop(link("/film")) | {"/film": film}).url)
    assert "too-large" not in crawled.errors


def test_loopback_is_refused_and_the_message_names_the_flag(serve, crawl):
    web = serve(bookshop())
    status = crawl("books", web.url, allow_private=False).status
    assert (web.hits, status.state) == ([], "failed")
    assert "--allow-private" in status.why_empty


def test_a_name_that_resolves_to_loopback_is_refused_on_connecting(serve, crawl, monkeypatch):
    web = serve(bookshop())
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *a, **k: look_up("127.0.0.1", *a, **k))
    seed = f"http://shop.test:{web.server_port}/"
    assert crawl("books", seed, allow_private=False).errors == {"private-address": 1}
    assert web.hits == []
    assert crawl("books", seed).status.forms == 2


def test_the_operators_proxy_may_be_on_loopback_but_a_link_may_not(internet, serve, crawl):
    inside = serve(bookshop())
    internet.pages |= at("shop.test", bookshop(link(inside.url, "Books")))
    crawled = crawl("books", "http://shop.test/", allow_private=False)
    assert (crawled.status.forms, crawled.errors["private-address"]) == (2, 1)
    assert not [url for url in internet.fetched if "127.0.0.1" in url]


def test_certificates_are_verified(self_signed, crawl):
    crawled = crawl("any", f"https://localhost:{self_signed.server_port}/")
    assert (crawled.errors, self_signed.hits) == ({"certificate": 1}, [])
