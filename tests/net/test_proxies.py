import socketserver
import threading

import pytest

from crawler.errors import FetchError, InputError
from crawler.net.client import Client
from crawler.net.proxies import proxy_for
from crawler.settings import Settings
from tests.support.web import Answer, Raw


@pytest.fixture(autouse=True)
def _no_back_off(monkeypatch):
    monkeypatch.setattr("crawler.net.politeness.FIRST_BACK_OFF", 0.01)


def get(url):
    return Client(Settings(delay=0)).get(url)


def test_each_scheme_has_its_variable_and_all_proxy_serves_the_rest(monkeypatch):
    assert proxy_for("http://books.test/") is None
    monkeypatch.setenv("ALL_PROXY", "proxy.test:3128")
    monkeypatch.setenv("HTTPS_PROXY", "http://safe.test:3128")
    assert proxy_for("http://books.test/") == "http://proxy.test:3128"
    assert proxy_for("https://books.test/") == "http://safe.test:3128"


@pytest.mark.parametrize(
    ("no_proxy", "host", "direct"),
    [
        ("near.test, .inside.test", "near.test:81", True),
        ("near.test .INSIDE.test", "a.inside.test", True),
        ("*.inside.test", "a.inside.test", True),
        ("near.test", "linear.test", False),
        ("near.test.", "near.test", True),
        ("near.test:81", "near.test:82", False),
        ("a.test,*", "books.test", True),
        ("10.0.0.0/8", "10.1.2.3:8080", True),
        ("10.0.0.1/24", "10.0.0.9", True),
        ("10.0.0.0/8", "11.0.0.1", False),
        ("10.0.0.0/8,fd00::/8", "[fd00::1]:81", True),
        ("::1", "[::1]", True),
        ("10.0.0.0/8", "books.test", False),
    ],
)
def test_no_proxy(monkeypatch, no_proxy, host, direct):
    monkeypatch.setenv("http_proxy", "proxy.test")
    monkeypatch.setenv("no_proxy", no_proxy)
    assert (proxy_for(f"http://{host}/") is None) is direct


@pytest.mark.parametrize(
    "proxy", ["socks4://me:secret@p.test", "me:12/secret@p.test", "me:se#cret@p"]
)
def test_a_proxy_that_cannot_be_used_is_refused_without_its_password(monkeypatch, proxy):
    monkeypatch.setenv("all_proxy", proxy)
    with pytest.raises(InputError, match="all_proxy must be") as caught:
        proxy_for("http://books.test/")
    assert "cret" not in str(caught.value)


@pytest.mark.parametrize(
    ("scheme", "answer"),
    [
        ("http", Answer(status=407)),
        ("https", Answer(status=407)),
        ("https", Raw(b"\5\xff\r\n\r\n")),
    ],
)
def test_the_proxys_own_failure_is_no_sites(internet, scheme, answer):
    internet.pages["*"] = answer
    with pytest.raises(FetchError) as caught:
        get(f"{scheme}://books.test/")
    assert caught.value.kind == "proxy"


class _Socks(socketserver.StreamRequestHandler):
    """Takes the password `s@cret`, and then answers as the site itself."""

    def handle(self):
        def counted():
            return self.rfile.read(self.rfile.read(1)[0])

        self.rfile.read(1), counted()
        self.wfile.write(b"\5\2")
        self.rfile.read(1), counted()
        if counted() != b"s@cret":
            return self.wfile.write(b"\1\1")
        self.wfile.write(b"\1\0")
        self.rfile.read(4)
        host, _ = counted(), self.rfile.read(2)
        self.wfile.write(b"\5\0\0\1\0\0\0\0\0\0")
        asked = b"".join(iter(self.rfile.readline, b"\r\n")).split()[1]
        return self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + host + asked)


def test_a_socks_proxy_resolves_the_name_and_takes_a_password(monkeypatch):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Socks) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        address = "{}:{}".format(*server.server_address)
        monkeypatch.setenv("all_proxy", f"socks5://me:s%40cret@{address}")
        assert get("http://books.test/a").body == b"books.test/a"
        monkeypatch.setenv("all_proxy", f"socks5://me:wrong@{address}")
        with pytest.raises(FetchError) as caught:
            get("http://books.test/b")
        server.shutdown()
    assert caught.value.kind == "proxy"
    assert "wrong" not in str(caught.value)
