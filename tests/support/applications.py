"""Real web applications on loopback, started once for all tests. Each fixture gives a URL."""

import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.support.programs import lacking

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
ARTICLES = {
    # More links than the API gives in one reply.
    "Wine": "Wine lovers search these. "
    + " ".join(f"http://vineyard{n}.test/" for n in range(600)),
    "Cellars": "See http://www.cellar.test/ and https://corks.test/",
}

_MEDIAWIKI = Path("/usr/share/mediawiki")  # Debian's package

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

# Trac would take the service's python-multipart for another package of that name, and fail.
_SERVE_TRAC = """
import sys
sys.modules["multipart"] = None
from trac.web.standalone import main
main()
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
    arguments = ("library.db", "--host", "127.0.0.1", "--port", "{port}")
    with _serving(folder, sys.executable, "-m", "datasette", *arguments) as url:
        yield url


@pytest.fixture(scope="session")
def trac(tmp_path_factory):
    """`TICKETS`, with /search (GET), /query (POST) and a form at /login."""
    folder = tmp_path_factory.mktemp("trac")
    subprocess.run([sys.executable, "-c", _MAKE_TRAC, folder / "site"], check=True)
    arguments = ("--single-env", "site", "--hostname", "127.0.0.1", "--port", "{port}")
    with _serving(folder, sys.executable, "-c", _SERVE_TRAC, *arguments) as url:
        yield url


class Wiki:
    """MediaWiki, with index.php and api.php at the top of `url`."""

    def __init__(self, folder):
        self.folder, self.url = folder, None
        settings = folder / "LocalSettings.php"
        self.environment = os.environ | {"MW_CONFIG_FILE": str(settings)}
        places = ("--dbtype=sqlite", f"--dbpath={folder}", f"--confpath={folder}", "--scriptpath=")
        self._maintain("install.php", *places, "--pass=only-for-this-test", "Notes", "admin")
        with settings.open("a") as file:
            file.write("$wgServer = WebRequest::detectServer();\n$wgPingback = false;\n")
            file.write("$wgJobRunRate = 0;\n")

    def add(self, articles):
        for title, text in articles.items():
            (self.folder / f"{title}.txt").write_text(text)
        self._maintain("importTextFiles.php", *(self.folder / f"{t}.txt" for t in sorted(articles)))

    def _maintain(self, script, *arguments):
        command = ["php", _MEDIAWIKI / "maintenance" / script, *arguments]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="session")
def _wiki(tmp_path_factory):
    if not (_MEDIAWIKI.is_dir() and shutil.which("php")):
        lacking("MediaWiki")
    wiki = Wiki(tmp_path_factory.mktemp("mediawiki"))
    command = ("php", "-S", "127.0.0.1:{port}", "-t", str(_MEDIAWIKI))
    with _serving(wiki.folder, *command, environment=wiki.environment) as wiki.url:
        yield wiki


@pytest.fixture(scope="session")
def mediawiki(_wiki):
    """`ARTICLES`."""
    _wiki.add(ARTICLES)
    return _wiki.url


@contextmanager
def _serving(folder, *command, environment=None):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [word.replace("{port}", str(port)) for word in command]
    log = folder / "server.log"
    with (
        log.open("w") as out,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=out, stderr=out) as app,
    ):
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
