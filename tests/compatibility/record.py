"""Make the files in `release_0_1` with that release's own command.

    pg_virtualenv python -m tests.compatibility.record RELEASE_VENV/bin/formscout

Never record with later code to make a test pass: the files stand for what users already have.
"""

import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import chdir, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from tests.compatibility import interface, sites
from tests.compatibility.interface import READER, RELEASE, WINE_CRAWL
from tests.support.waiting import wait_for
from tests.support.web import Web

CHEESES = 'vocabulary = "cheese, brie"\n\n[attributes.milk]\nvalues = "cow, goat"\n'
FAR_FUTURE = "2200-01-01 03:00:00.000000"


class Recorder:
    def __init__(self, executable, web):
        self.executable, self.web = executable, web

    def start(self, *arguments):
        command, pipe = [self.executable, *map(str, arguments)], subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8")

    def run(self, line, stdin=""):
        process = self.start(*line.split())
        out, err = process.communicate(stdin)
        assert process.returncode == 0, err
        return out

    @contextmanager
    def service(self):
        with self.start("serve", "--port", 0, "--json-logs", "--delay", 0) as server:
            try:
                url = interface.address_of(server)
                hooks = {"response": [httpx.Response.raise_for_status]}
                yield httpx.Client(base_url=url, trust_env=False, timeout=120, event_hooks=hooks)
            finally:
                server.send_signal(signal.SIGINT)

    def fill_catalog(self):
        for redesigned in (False, True):
            self.web.pages = sites.bookshop(redesigned=redesigned)
            self.run("crawl books --seed http://books.test/ --seed-sites-only --delay 0")
        self.web.pages = sites.all_sites()
        self.run("crawl any --seed http://birds.test/ --posts --images --contexts --delay 0")
        self.stop_a_crawl()
        self.run("correct 3 not-relevant")
        self.run("correct 2 wrong-topic --topic scholarly")
        self.run("query --form 1 author=Austen --delay 0")
        self.run(f"readers add {READER['name']}", stdin=READER["password"])
        self.use_the_service()
        with closing(sqlite3.connect("formscout.db")) as db, db:  # so that the tests never age
            db.execute("UPDATE schedules SET next_run = ?", [FAR_FUTURE])
            for table in ("context_groups", "context_links", "reader_sessions"):
                db.execute(f"UPDATE {table} SET expires_at = ? WHERE expires_at", [FAR_FUTURE])

    def stop_a_crawl(self):
        """With one merchant half read."""
        reached, release = threading.Event(), threading.Event()
        self.web.pages["http://cellar.test/search"] = lambda _: (reached.set(), release.wait(), "")[
            2
        ]
        crawl = self.start(*WINE_CRAWL, "--concurrency", 1)
        assert reached.wait(120)
        crawl.send_signal(signal.SIGINT)
        crawl.communicate()
        release.set()
        assert crawl.returncode == 130
        self.web.pages = sites.all_sites()

    def use_the_service(self):
        os.environ["FORMSCOUT_WEBHOOK_URL"] = "http://hook.test/"
        os.environ["FORMSCOUT_WEBHOOK_SECRET"] = "whsec_" + "A" * 32
        self.web.pages["http://hook.test/"] = "Thanks"
        with self.service() as api:
            api.put("/api/topics/cheeses", json={"text": CHEESES})
            schedule = {"topic": "cheeses", "seeds": ["http://dairy.test/"], "cron": "0 3 1 1 *"}
            api.post("/api/schedules", json=schedule)
            interface.sign_in(api)
            urls = [f"http://birds.test/{bird}/" for bird in sites.BIRDS]
            for url in urls:
                api.post("/api/reader/visits", json={"url": url})
            api.put("/api/reader/bookmarks", json={"url": urls[0], "private_comment": "For May"})
            api.put("/api/reader/ratings", json={"url": urls[1], "value": 5})
            api.post("/api/reader/trails", json={"name": "Estuary"})
            interest = api.get("/api/reader/interests").json()["items"][0]["id"]
            api.put(f"/api/reader/interests/{interest}/subscription")
            wait_for(lambda: "http://hook.test/" in self.web.fetched)
        del os.environ["FORMSCOUT_WEBHOOK_URL"], os.environ["FORMSCOUT_WEBHOOK_SECRET"]

    def record_listings(self):
        printed = {line: interface.rows_or_lines(self.run(line)) for line in interface.LISTINGS}
        _write_json("listings", printed)
        with self.service() as api:
            interface.sign_in(api)
            _write_json("api", {path: api.get(path).json() for path in interface.API_LISTINGS})
            _write_names("routes", interface.routes_in(api.get("/openapi.json").json()))

    def record_interface(self):
        printed = {line: interface.rows_or_lines(self.run(line)) for line in interface.JOBS}
        _write_names("keys", {line: interface.key_paths(rows) for line, rows in printed.items()})
        _write_names("commands", dict(self.commands()))
        _write_names("tools", interface.mcp_tools([self.executable]))

    def commands(self, name=""):
        shown = self.run(f"{name} --help")
        yield name, interface.flags_in(shown)
        if "COMMAND [ARGS]" in shown:
            for inner in re.findall(r"^│ ([a-z]+) ", shown, re.MULTILINE):
                yield from self.commands(f"{name} {inner}".strip())

    def record_postgresql_schema(self):
        self.run("schedule add books --cron @daily --db postgresql:///postgres")
        dump = subprocess.check_output(["pg_dump", "--schema-only", "--no-owner"], text=True)
        statements = re.findall(r"^(?:CREATE|ALTER) .*?;$", dump, re.MULTILINE | re.DOTALL)
        _write("postgresql_schema.sql", (" ".join(each.split()) for each in statements))


def _dump_sqlite():
    """`iterdump` writes a full-text index as its inner tables, which nobody can read."""
    with closing(sqlite3.connect("formscout.db")) as db:
        kinds = {name: kind for _, name, kind, *_ in db.execute("PRAGMA main.table_list")}
        query = "SELECT type, tbl_name, sql FROM sqlite_master WHERE sql NOT NULL ORDER BY rowid"
        for kind, table, sql in db.execute(query).fetchall():
            if kinds[table] == "shadow" or table == "sqlite_sequence":
                continue
            yield " ".join(sql.split()) + ";"
            if kind == "table":
                yield from _inserts(db, table, with_rowid=kinds[table] == "virtual")
        yield "DELETE FROM sqlite_sequence;"
        yield from _inserts(db, "sqlite_sequence")


def _inserts(db, table, *, with_rowid=False):
    columns = ["rowid"] * with_rowid + [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
    quoted = ", ".join(f'quote("{column}")' for column in columns)
    rows = [f"  ({', '.join(row)})" for row in db.execute(f"SELECT {quoted} FROM {table}")]
    assert rows, f"{table} is empty"
    yield f"INSERT INTO {table} ({', '.join(columns)}) VALUES"
    yield ",\n".join(rows) + ";"


def _write(name, lines):
    (RELEASE / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def _write_json(name, table):
    """One line for each key, or for each of its rows."""

    def text(value):
        if isinstance(value, list):
            rows = (f"    {json.dumps(row, ensure_ascii=False)}" for row in value)
            return "[\n" + ",\n".join(rows) + "\n  ]"
        return json.dumps(value, ensure_ascii=False)

    entries = (f"  {json.dumps(key)}: {text(value)}" for key, value in table.items())
    _write(f"{name}.json", ["{", ",\n".join(entries), "}"])


def _write_names(name, table):
    _write_json(name, {key: " ".join(sorted(names)) for key, names in table.items()})


def main():
    recorder = Recorder(str(Path(sys.argv[1]).absolute()), Web({}))
    os.environ.update(http_proxy=recorder.web.url, https_proxy=recorder.web.url, COLUMNS="160")
    with TemporaryDirectory() as folder, chdir(folder):
        recorder.fill_catalog()
        _write("catalog.sql", _dump_sqlite())
        recorder.record_listings()
        recorder.record_interface()
        recorder.record_postgresql_schema()


if __name__ == "__main__":
    main()
