"""Real web applications on loopback, started once for all tests. Each fixture gives a URL."""

import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest

BOOKS = [
    ("Emma", "Jane Austen", 1815),
    ("Persuasion", "Jane Austen", 1817),
    ("Bleak House", "Charles Dickens", 1853),
    ("Great Expectations", "Charles Dickens", 1861),
    ("Middlemarch", "George Eliot", 1872),
    ("The Time Machine", "H. G. Wells", 1895),
]
TICKETS = [
    ("Printer jams on long reports", "defect"),
    ("Printer ignores the margins", "defect"),
    ("Add a dark theme", "enhancement"),
    ("Renew the certificate", "task"),
]

# Trac has no login form of its own: sites get one from the account manager plugin.
_MAKE_TRAC = f"""
import sys
from trac.env import Environment
from trac.ticket.model import Ticket
from trac.wiki.model import WikiPage

trac = Environment(sys.argv[1], create=True, options=[
    ("project", "name", "Workshop"),
    ("trac", "database", "sqlite:db/trac.db"),
    ("header_logo", "src", ""),
    ("components", "trac.web.auth.LoginModule", "disabled"),
    ("components", "acct_mgr.api.*", "enabled"),
    ("components", "acct_mgr.web_ui.LoginModule", "enabled"),
])
home = WikiPage(trac, "WikiStart")
home.text = "= Workshop =\\nWe track the office's faults here."
home.save("admin", "")
for summary, kind in {TICKETS!r}:
    ticket = Ticket(trac)
    ticket.populate(dict(summary=summary, type=kind, status="new", reporter="admin"))
    ticket.insert()
"""


@pytest.fixture(scope="session")
def datasette(tmp_path_factory):
    """`BOOKS` at /library/books, with full-text search."""
    folder = tmp_path_factory.mktemp("datasette")
    with closing(sqlite3.connect(folder / "library.db")) as db, db:
        db.execute("CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, author TEXT, year INT)")
        db.executemany("INSERT INTO books (title, author, year) VALUES (?, ?, ?)", BOOKS)
        db.execute('CREATE VIRTUAL TABLE books_fts USING FTS5 (title, author, content="books")')
        db.execute("INSERT INTO books_fts (books_fts) VALUES ('rebuild')")
    with _serving(folder, "datasette", "library.db", "--host", "127.0.0.1") as url:
        yield url


@pytest.fixture(scope="session")
def trac(tmp_path_factory):
    """`TICKETS`, with /search (GET), /query (POST) and a form at /login."""
    folder = tmp_path_factory.mktemp("trac")
    subprocess.run([sys.executable, "-c", _MAKE_TRAC, folder / "site"], check=True)
    arguments = ("--single-env", "site", "--hostname", "127.0.0.1")
    with _serving(folder, "trac.web.standalone", *arguments) as url:
        yield url


@contextmanager
def _serving(folder, module, *arguments):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", module, *arguments, "--port", str(port)]
    log = folder / "server.log"
    with log.open("w") as out, subprocess.Popen(command, cwd=folder, stdout=out, stderr=out) as app:
        try:
            deadline = time.monotonic() + 120
            while not _listens(port):
                assert app.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/"
        finally:
            app.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
