from ipaddress import IPv6Address

import pytest
from ada_url import URL
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.errors import RefusedError
from crawler.net.guard import check_url, is_public
from crawler.net.robots import Robots
from crawler.net.urls import origin_of, registered_domain, resolve, site_of
from crawler.settings import Settings

BASE = "https://www.books.test:8443/shelf/a?b"
PIECES = [*"/\\.:@?#%[] \t\n\0;é。\ud800", "//", "..", "%2e", "%00", "xn--", "www.", "0x7f", "80"]
PIECES += ["http://", "HTTPS:", "ftp:", "javascript:", "books.test", "[::1]", "a"]

references = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=10).map("".join)
urls = st.builds(resolve, references | references.map("http://".__add__), st.just(BASE)).filter(
    bool
)
thorough = settings(max_examples=300)


def is_refused(url, **options):
    try:
        check_url(url, Settings(**options))
    except RefusedError:
        return True
    return False


@thorough
@given(urls)
def test_a_resolved_url_is_plain_ascii_and_resolves_to_itself(url):
    assert url.isascii() and url.isprintable() and " " not in url and "#" not in url
    assert resolve(url) == resolve(url, "http://other.test/") == url


@thorough
@given(urls)
def test_origin_and_site_agree_with_a_browser(url):
    assert origin_of(url) == URL(url).origin
    assert site_of(url) == URL(url).host.removeprefix("www.")
    assert site_of(origin_of(url) + "/robots.txt") == site_of(url)
    assert registered_domain(site_of(url)) in site_of(url)


@thorough
@given(references | references.map("http://".__add__))
def test_resolving_a_url_never_gets_it_past_the_guard_with_another_host(text):
    if not is_refused(text, allow_hosts=("books.test",)) and (url := resolve(text)):
        assert f".{URL(url).hostname.rstrip('.')}".endswith(".books.test")


@thorough
@given(urls)
def test_a_closed_site_is_closed_at_every_url(url):
    robots = Robots.parse(b"User-agent: *\nDisallow: /")
    assert not robots.allows(url)


@given(st.ip_addresses(v=4))
def test_an_address_gets_one_verdict_however_it_is_spelled(address):
    number = int(address)
    octal = ".".join(f"0{byte:o}" for byte in address.packed)
    for host in (address, number, hex(number), octal, f"{address}.", f"[::ffff:{address}]"):
        assert is_refused(f"http://{host}/") is not is_public(address)
    assert is_public(IPv6Address(f"64:ff9b::{address}")) is is_public(address)


@pytest.mark.parametrize(
    "site, domain",
    [
        ("shop.example.co.uk", "example.co.uk"),
        ("a.b.example.com:8080", "example.com"),
        ("me.github.io", "me.github.io"),
        ("a.books.test", "books.test"),
        ("shop:8000", "shop:8000"),
        ("github.io", "github.io"),
        ("127.0.0.1:8000", "127.0.0.1:8000"),
    ],
)
def test_registered_domain(site, domain):
    assert registered_domain(site) == domain
