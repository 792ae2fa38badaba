"""Replies that break the standards in ways that browsers forgive, and some that they do not."""

import asyncio
import gzip
import multiprocessing
import socket
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import brotli
import pytest

from crawler.errors import FetchError
from crawler.net.client import Client, Network
from crawler.net.messages import Request, RequestLimits
from crawler.net.transport import Transport
from crawler.settings import Settings
from tests.support.web import Answer, Raw

PAGE = b"<p>A page, " + bytes(range(32, 127)) * 20
GZIP = gzip.compress(PAGE)
CHUNKED = b"%x\r\n%s\r\n0\r\n\r\n" % (len(PAGE), PAGE)


def reply(*headers, body=PAGE, status=b"HTTP/1.1 200 OK", end=b"\r\n"):
    return end.join([status, b"Content-Length: %d" % len(body), *headers, b"", body])


def packed(coding, body):
    return reply(b"Content-Encoding: " + coding, body=body)


@pytest.fixture
def get(serve):
    def send(raw):
        client = Client(Settings(allow_private=True, delay=0), obey_robots=False)
        return client.send(Request("GET", serve({"/": Raw(raw)}).url), retry=False)

    return send


READABLE = {
    "length twice": reply(b"Content-Length: %d" % len(PAGE)),
    "chunks and a length": reply(b"Transfer-Encoding: chunked", body=CHUNKED),
    "space in a name": reply(b"Cache Control: private"),
    "no colon": reply(b"nosniff"),
    "no name": reply(b": x"),
    "NUL in a value": reply(b"X-Id: a\x00b"),
    "folded line": reply(b"X-A: a", b"  b"),
    "many headers": reply(*(b"Set-Cookie: c%d=1" % n for n in range(300))),
    "long header": reply(b"Content-Security-Policy: " + b"a" * 70_000),
    "bare line feeds": reply(end=b"\n"),
    "no reason": reply(status=b"HTTP/1.1 200"),
    "early hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + reply(b"nosniff"),
    "bytes after gzip": packed(b"gzip", GZIP + b"\n<!-- cached -->"),
    "gzip with no trailer": packed(b"gzip", GZIP[:-8]),
    "two gzip members": packed(b"x-gzip", gzip.compress(PAGE[:9]) + gzip.compress(PAGE[9:])),
    "deflate": packed(b"deflate", zlib.compress(PAGE)),
    "bare deflate": packed(b"Deflate", zlib.compress(PAGE, wbits=-15)),
    "brotli": packed(b"br", brotli.compress(PAGE)),
    "gzip with half a trailer": packed(b"gzip", GZIP[:-4]),
    "bytes in place of a trailer": packed(b"gzip", GZIP[:-8] + b"\n"),
    "gzip with a name": packed(b"gzip", GZIP[:3] + b"\x08" + GZIP[4:10] + b"a.htm\0" + GZIP[10:]),
    "gzip twice": packed(b"gzip, gzip", gzip.compress(GZIP)),
    "gzip said twice": reply(*[b"Content-Encoding: gzip"] * 2, body=GZIP),
    "gzip and identity": packed(b"gzip, identity", GZIP),
    "deflate with no trailer": packed(b"deflate", zlib.compress(PAGE)[:-4]),
    "a length that is no number": b"HTTP/1.1 200 OK\r\nContent-Length: -1\r\n\r\n" + PAGE,
    "an empty length": reply(b"Content-Length: "),
    "chunked said twice": reply(*[b"Transfer-Encoding: chunked"] * 2, body=CHUNKED),
    "an unknown transfer coding": reply(b"Transfer-Encoding: identity"),
    "a loose status line": reply(status=b"http/1.1  200OK"),
    "another version": reply(status=b"HTTP/2 200"),
    "a space before the first header": reply(status=b"HTTP/1.1 200 OK\r\n X-A: a"),
    "a charset for a coding": packed(b"UTF-8", PAGE),
}

BROKEN = {
    "cut short": reply()[:-5],
    "gzip cut short": packed(b"gzip", GZIP[:-30]),
    "brotli cut short": packed(b"br", brotli.compress(PAGE)[:-30]),
    "two lengths": reply(b"Content-Length: 7"),
    "endless headers": reply(*[b"X-A: " + b"a" * 1000] * 300),
    "one endless header": reply(b"X-A: " + b"a" * 300_000),
    "not HTTP": b"\x05\xff\r\n\r\n",
    "nothing": b"",
}


@pytest.mark.parametrize("name", READABLE)
def test_a_sloppy_reply_is_read(get, name):
    assert get(READABLE[name]).body == PAGE


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_reply_is_never_taken_for_a_page(get, name):
    with pytest.raises(FetchError) as caught:
        get(BROKEN[name])
    assert caught.value.kind == "bad-reply"


def test_repeated_headers_are_joined_unless_they_have_one_value(get):
    lines = [b"Content-Type: text/plain", b"Content-Type : text/html", b"Vary: A", b"Vary: B"]
    headers = get(reply(*lines)).headers
    assert (headers["content-type"], headers["vary"]) == ("text/html", "A, B")


def test_brotli_is_not_unpacked_past_the_limit(get):
    with pytest.raises(FetchError) as caught:
        get(packed(b"br", brotli.compress(bytes(40_000_000), quality=1)))
    assert caught.value.kind == "too-large"


LOCAL = Settings(allow_private=True, delay=0)


@pytest.mark.parametrize("unasked", [b"\r\n", b"junk", reply(status=b"HTTP/1.1 408 Timeout")])
def test_what_a_server_sends_unasked_is_not_taken_for_the_next_reply(unasked):
    client, answered, spoken = (
        Client(LOCAL, obey_robots=False),
        threading.Event(),
        threading.Event(),
    )

    def answer_twice(listener):
        with listener.accept()[0] as first:
            first.recv(65536)
            first.sendall(reply())
            answered.wait(10)
            first.sendall(unasked)
            spoken.set()
            with listener.accept()[0] as second:
                second.recv(65536)
                second.sendall(reply(body=b"second"))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer_twice, args=[listener], daemon=True).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        assert client.get(url).body == PAGE
        answered.set()
        assert spoken.wait(10)
        client._start(asyncio.sleep(0.05)).result()  # the loop takes in what has come
        assert client.send(Request("POST", url, "q=1")).body == b"second"


def test_a_proxy_login_in_the_headers_goes_to_the_proxy_alone(serve):
    web, proxy = serve({"/": "ok"}), serve({})
    login, limits = {"proxy-authorization": "Bearer x"}, RequestLimits(LOCAL)

    async def send():
        with closing(Transport()) as transport:
            await transport.download(Request("GET", web.url + "/"), login, limits)
            with pytest.raises(FetchError, match="the proxy answered"):
                await transport.download(
                    Request("GET", "https://a.test/"), login, limits, proxy.url
                )

    asyncio.run(send())
    assert "Proxy-Authorization" not in web.hits[0].headers
    assert proxy.hits[0].headers["Proxy-Authorization"] == "Bearer x"


def test_a_fetch_needs_no_thread_of_the_loops_own(serve):
    """Renders may fill them all, and each waits for its scripts."""
    web = serve({"/": "ok", "/robots.txt": Answer("User-agent: *\nAllow: /")})

    async def render():
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(1))
        with closing(Transport()) as transport:
            client = Client(LOCAL, Network(loop, transport.download))
            request = Request("GET", f"http://localhost:{web.server_port}/")
            return await asyncio.to_thread(lambda: client.submit(request).result(10))

    assert asyncio.run(render()).body == b"ok"


def body_at(url):
    return Client(LOCAL).get(url).body


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_fetch(serve):
    urls = [f"http://localhost:{serve({'/': 'ok'}).server_port}/" for _ in range(2)]
    assert body_at(urls[0]) == b"ok"
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(body_at, [urls[1]]).get(30) == b"ok"
