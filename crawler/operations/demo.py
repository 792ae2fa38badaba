"""The demo: a small web of invented sites on loopback, and a crawl of it.

Each folder of `demo_sites` is a site, described in `sites.toml`. Its pages may name another site's
address as `${folder}`. Its search really searches `books.csv`.
"""

import csv
import json
import os
import re
import threading
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from string import Template
from urllib.parse import parse_qsl, urlencode

from crawler.settings import Settings
from crawler.spiders.lifecycle import CrawlSpec, read_spec

FIRST_PORT = 28410  # below the ports that the system hands out, so likely to be free next time
RESULTS_A_PAGE = 10

_FILES = Path(__file__).with_name("demo_sites")
_SERVED_AS_IS = {".txt": "text/plain", ".js": "text/javascript"}

Book = Mapping[str, str]  # a row of books.csv, for the templates


@contextmanager
def demo_spec(db: str) -> Iterator[CrawlSpec]:
    """Serve the bundled web, and yield a crawl of it that ignores settings and proxies."""
    os.environ["no_proxy"] = "*"
    settings = Settings(db=db, delay=0.1, allow_private=True, allow_hosts=("127.0.0.1",))
    with demo_web() as directory:
        yield read_spec("books", [directory], None, settings)


@dataclass(frozen=True)
class _DemoSite:
    folder: str
    layout: Mapping[str, str]
    results_path: str = ""
    api_path: str = ""  # of a search that answers in JSON
    criteria: Mapping[str, str] = field(default_factory=dict)


@contextmanager
def demo_web() -> Iterator[str]:
    """Serve the sites, and give the address of the directory that leads to them all."""
    addresses: dict[str, str] = {}
    sites = tomllib.loads((_FILES / "sites.toml").read_text("utf-8"))
    with ExitStack() as stack:
        for number, (folder, table) in enumerate(sites.items()):
            site = _DemoSite(folder, **table)
            try:
                server = _Server(site, FIRST_PORT + number, addresses)
            except OSError:
                server = _Server(site, 0, addresses)
            stack.enter_context(server)
            addresses[folder] = f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            stack.callback(server.shutdown)
        yield addresses["directory"] + "/"


class _Server(ThreadingHTTPServer):
    def __init__(self, site: _DemoSite, port: int, addresses: Mapping[str, str]) -> None:
        super().__init__(("127.0.0.1", port), _DemoHandler)
        self.site = site
        self.addresses = addresses
        folder = _FILES / site.folder
        self.files = {
            f"/{path.relative_to(folder).as_posix()}": path.read_text("utf-8")
            for path in folder.rglob("*.*")
        } | {f"/{path.name}": path.read_text("utf-8") for path in _FILES.glob("_*.html")}
        with (_FILES / "books.csv").open(encoding="utf-8") as file:
            self.books = [book for book in csv.DictReader(file) if site.folder in book["sites"]]

    def page(self, path: str, query: Mapping[str, str]) -> tuple[int, str]:
        content = self._content(path, query)
        status, content = (200, content) if content else (404, "<h1>Page not found</h1>")
        heading = re.findall("<h1>(.*?)</h1>", content)[0]
        values = {**self.site.layout, "title": heading, "content": content}
        return status, self._fill("/_layout.html", **values)

    def _content(self, path: str, query: Mapping[str, str]) -> str | None:
        if path == self.site.results_path:
            return self._results(query)
        for book in self.books:
            if path == f"/book/{book['id']}":
                return self._fill("/_book.html", **_escaped(book))
        name = f"{path}index.html" if path.endswith("/") else f"{path}.html"
        return self._fill(name) if name in self.files and not name.startswith("/_") else None

    def _search(self, query: Mapping[str, str]) -> tuple[int, int, list[dict[str, str]]]:
        """How many books fit, the number of the page, and its books."""
        asked = [(kind, query[name]) for name, kind in self.site.criteria.items() if name in query]
        found = [book for book in self.books if all(_fits(book, *wish) for wish in asked)]
        page = int(query["page"]) if re.fullmatch("[1-9][0-9]{0,3}", query.get("page", "")) else 1
        return len(found), page, found[(page - 1) * RESULTS_A_PAGE : page * RESULTS_A_PAGE]

    def data(self, query: Mapping[str, str]) -> str:
        total, _, shown = self._search(query)
        books = [{name: text for name, text in book.items() if name != "sites"} for book in shown]
        return json.dumps({"total": total, "books": books})

    def _results(self, query: Mapping[str, str]) -> str:
        total, page, shown = self._search(query)
        is_last = page * RESULTS_A_PAGE >= total
        records = "".join(self._fill("/_record.html", **_escaped(book)) for book in shown)
        next_url = escape("?" + urlencode({**query, "page": page + 1}))
        more = "" if is_last else f'<a rel="next" href="{next_url}">Next page</a>'
        return self._fill("/_results.html", count=str(total), records=records, more=more)

    def _fill(self, name: str, /, **values: str) -> str:
        return Template(self.files[name]).substitute(self.addresses, **values)


def _escaped(book: Book) -> dict[str, str]:
    return {column: escape(value) for column, value in book.items()}


def _fits(book: Book, kind: str, value: str) -> bool:
    if kind not in ("since", "until", "price"):
        columns = ("title", "author", "subject") if kind == "any" else (kind,)
        text = " ".join(book[column] for column in columns).casefold()
        return all(word in text for word in value.casefold().split())
    try:
        bound = float(value)
    except ValueError:
        return False
    number = float(book["price" if kind == "price" else "year"])
    return number >= bound if kind == "since" else number <= bound


class _DemoHandler(BaseHTTPRequestHandler):
    server: _Server

    def handle(self) -> None:
        with suppress(ConnectionError):  # a crawl that is stopped hangs up
            super().handle()

    def do_GET(self) -> None:
        self._answer(self.path.partition("?")[2])

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        self._answer(self.rfile.read(int(length) if length.isdecimal() else 0).decode("latin-1"))

    def _answer(self, query: str) -> None:
        path = self.path.partition("?")[0]
        if path in self.server.files and (kind := _SERVED_AS_IS.get(Path(path).suffix)):
            status, text = 200, self.server.files[path]
        elif path == self.server.site.api_path:
            status, text, kind = 200, self.server.data(dict(parse_qsl(query))), "application/json"
        else:
            (status, text), kind = self.server.page(path, dict(parse_qsl(query))), "text/html"
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Keep the demo's screen clear."""
