"""A real HTTP server on loopback, whose pages a test writes."""

import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from crawler.net import hosts


def forget_hosts():
    """Drop each host's pace and robots.txt, as a new process would start without them."""
    hosts.host_state.cache_clear()
    hosts._in_use.clear()


@dataclass
class Answer:
    body: object = ""  # text, bytes, or an iterator of bytes to send until it ends
    status: int = 200
    headers: dict = field(default_factory=dict)


class Raw(bytes):
    """A whole reply, sent as it is. The connection is then closed."""


@dataclass
class Hit:
    method: str
    url: str  # a path; or a whole URL, when the server is asked as a proxy
    headers: Message
    body: bytes
    at: float


def redirect(location, status=302):
    return Answer(status=status, headers={"Location": location})


class Web(ThreadingHTTPServer):
    """`pages` maps a URL, with or without its query, or "*" for all others, to an answer.

    An answer is HTML, an `Answer`, `Raw` bytes, or a function from the `Hit` to one of those.
    """

    request_queue_size = 256

    def __init__(self, pages):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages = dict(pages)
        self.hits = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def fetched(self):
        """The URLs asked for, in order, robots.txt aside."""
        return [hit.url for hit in self.hits if not hit.url.endswith("/robots.txt")]

    def answer(self, hit):
        self.hits.append(hit)
        keys = (hit.url, hit.url.partition("?")[0], "*")
        found = next((self.pages[key] for key in keys if key in self.pages), Answer(status=404))
        found = found(hit) if callable(found) else found
        return found if isinstance(found, Answer | Raw) else Answer(found)

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:  # clients hang up on bad replies, and tests kill clients
            self.close_connection = True

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        hit = Hit(self.command, self.path, self.headers, sent, time.monotonic())
        answer = self.server.answer(hit)
        if isinstance(answer, Raw):
            self.close_connection = True
            self.wfile.write(answer)
            return
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        whole = isinstance(body, bytes)
        framing = {"Content-Length": len(body)} if whole else {"Connection": "close"}
        headers = {"Content-Type": "text/html; charset=utf-8"} | framing | answer.headers
        self.send_response(answer.status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        for chunk in [body] if whole else body:
            self.wfile.write(chunk)

    do_POST = do_CONNECT = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def _unknown_hosts():
    """Tests reuse host names and ports."""
    forget_hosts()


@pytest.fixture
def serve():
    """`serve({"/": "<html>"})` starts a site. Reaching it takes `--allow-private`."""
    started = []

    def start(pages=()):
        started.append(Web(pages))
        return started[-1]

    yield start
    for web in started:
        web.close()


@pytest.fixture
def internet(serve, monkeypatch):
    """A proxy that forwards nothing: `internet.pages["http://books.test/"] = "<html>"`."""
    web = serve()
    monkeypatch.setenv("http_proxy", web.url)
    monkeypatch.setenv("https_proxy", web.url)
    return web
