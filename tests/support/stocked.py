"""Datasette, Trac and MediaWiki, each with the same records: enough to fill several pages."""

import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.applications import _SERVE_TRAC, _serving

_WORDS = "river stone garden winter lantern harbour meadow copper signal orchard thunder velvet"
# Each word, and which records have it.
PLANTED = {"zebra": [5], "walrus": [7, 20], "comet": range(0, 50, 9), "plentiful": range(45)}


def _records():
    chance, words = random.Random(1), _WORDS.split()
    for n in range(50):
        title = f"{chance.choice(words).title()} {chance.choice(words)} no{n}"
        planted = [word for word, holders in PLANTED.items() if n in holders]
        yield title, " ".join(chance.choices(words, k=4) + planted), ("defect", "task")[n % 4 == 0]


RECORDS = list(_records())

_MAKE_TRAC = f"""
import sys
from trac.env import Environment
from trac.ticket.model import Ticket

trac = Environment(sys.argv[1], create=True, options=[
    ("trac", "database", "sqlite:db/trac.db"), ("query", "items_per_page", "20"),
])
for summary, description, kind in {RECORDS!r}:
    ticket = Ticket(trac)
    ticket.populate(dict(summary=summary, description=description, type=kind, status="new"))
    ticket.insert()
"""


@dataclass
class Application:
    url: str
    database: Path

    def select(self, sql, *parameters):
        with closing(sqlite3.connect(self.database)) as db:
            return {row[0] for row in db.execute(sql, parameters)}


@pytest.fixture(scope="session")
def stocked_datasette(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stocked-datasette")
    with closing(sqlite3.connect(folder / "shop.db")) as db, db:
        db.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, title TEXT, body TEXT, kind TEXT)")
        db.executemany("INSERT INTO notes (title, body, kind) VALUES (?, ?, ?)", RECORDS)
        db.execute('CREATE VIRTUAL TABLE notes_fts USING FTS5 (title, body, content="notes")')
        db.execute("INSERT INTO notes_fts (notes_fts) VALUES ('rebuild')")
    arguments = ("shop.db", "--port", "{port}", "--setting", "default_page_size", "20")
    with _serving(folder, sys.executable, "-m", "datasette", *arguments) as url:
        yield Application(url, folder / "shop.db")


@pytest.fixture(scope="session")
def stocked_trac(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stocked-trac")
    subprocess.run([sys.executable, "-c", _MAKE_TRAC, folder / "site"], check=True)
    arguments = ("--single-env", "site", "--hostname", "127.0.0.1", "--port", "{port}")
    with _serving(folder, sys.executable, "-c", _SERVE_TRAC, *arguments) as url:
        yield Application(url, folder / "site" / "db" / "trac.db")


@pytest.fixture(scope="session")
def stocked_mediawiki(_wiki):
    """Gives its URL. It is the same wiki as `mediawiki`, whose articles lack these words."""
    _wiki.add({title: text for title, text, _ in RECORDS})
    return _wiki.url
