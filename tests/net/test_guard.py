"""The rules as pure functions: nothing here opens a connection."""

import pytest

from crawler.errors import RefusedError
from crawler.net.guard import check_address, check_url
from crawler.settings import Settings


def refusal(url, **settings):
    try:
        check_url(url, Settings(**settings))
    except RefusedError as error:
        return error.kind
    return None


PRIVATE = """127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1
192.0.0.100 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fc00::1 fec0::1 ff02::1
::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::10.0.0.1 2002:a00:1:: 2001::1"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_private_addresses_need_the_flag(address):
    with pytest.raises(RefusedError, match="--allow-private"):
        check_address(address, Settings())
    check_address(address, Settings(allow_private=True))


@pytest.mark.parametrize(
    "host", ["11.0.0.1", "172.32.0.1", "[2600::1]", "[::ffff:11.0.0.1]", "[64:ff9b::11.0.0.1]"]
)
def test_public_addresses_pass(host):
    assert refusal(f"http://{host}/") is None


@pytest.mark.parametrize(
    "host",
    [
        "127.1",
        "2130706433",
        "0x7f.1",
        "0177.0.0.1",
        "[::1]:80",
        "LOCALHOST.",
        "a.localhost",
        "books.test@10.0.0.1",
        "１２７.0.0.1",
    ],
)
def test_other_spellings_of_a_private_host(host):
    assert refusal(f"http://{host}/") == "private-address"


@pytest.mark.parametrize("url", ["file:///a", "ftp://a.test/", "data:,a", "http://", "http://[x"])
def test_only_http_and_https(url):
    assert refusal(url, allow_private=True) == "bad-url"


def test_length():
    assert refusal("http://a.test/123456", max_url_length=20) is None
    assert refusal("http://a.test/1234567", max_url_length=20) == "url-too-long"


@pytest.mark.parametrize(
    "entry, url, listed",
    [
        ("books.test", "http://books.test/", True),
        ("books.test", "https://shop.books.test.:8443/", True),
        ("books.test", "http://cookbooks.test/", False),
        ("books.test", "http://books.test.other.test/", False),
        ("books.test", "http://books.test@other.test/", False),
        ("*.Books.Test", "http://a.books.test/", True),
        ("https://books.test/", "http://books.test/", True),
        ("bücher.test", "http://xn--bcher-kva.test/", True),
        ("books.test:8080", "http://books.test:8080/", True),
        ("books.test:8080", "http://books.test/", False),
    ],
)
def test_allow_and_deny_lists(entry, url, listed):
    assert refusal(url, deny_hosts=(entry,)) == ("denied-host" if listed else None)
    assert refusal(url, allow_hosts=(entry,)) == (None if listed else "denied-host")


def test_denial_wins():
    lists = {"allow_hosts": ("books.test",), "deny_hosts": ("shop.books.test",)}
    assert refusal("http://shop.books.test/", **lists) == "denied-host"
