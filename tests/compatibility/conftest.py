import re
import sqlite3
from contextlib import closing

import httpx
import psycopg
import pytest

from tests.compatibility.interface import RELEASE, address_of
from tests.compatibility.sites import all_sites


@pytest.fixture
def sqlite_release(internet):
    """The released catalog as the test's `formscout.db`, with its sites up."""
    internet.pages |= all_sites()
    with closing(sqlite3.connect("formscout.db")) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.executescript(f"BEGIN; {(RELEASE / 'catalog.sql').read_text('utf-8')} COMMIT;")


@pytest.fixture
def postgresql_release(sqlite_release, postgresql_url, monkeypatch):
    """The same rows, in the tables that the release makes on PostgreSQL."""
    schema = (RELEASE / "postgresql_schema.sql").read_text("utf-8")
    with closing(sqlite3.connect("formscout.db")) as source, psycopg.connect(postgresql_url) as db:
        db.execute(schema)
        db.execute("SET timezone = 'UTC'; SET session_replication_role = replica")  # in any order
        for table in re.findall(r"CREATE TABLE public\.(\w+)", schema):
            columns = [each.name for each in db.execute(f"TABLE {table}").description]
            names = ", ".join(f'"{column}"' for column in columns)
            with db.cursor().copy(f"COPY {table} ({names}) FROM STDIN") as copy:
                for row in source.execute(f"SELECT {names} FROM {table}"):
                    copy.write_row(row)
        for table in re.findall(r"CREATE SEQUENCE public\.(\w+)_id_seq", schema):
            last = "SELECT seq FROM sqlite_sequence WHERE name = ? UNION SELECT max(id) FROM "
            db.execute(
                f"SELECT setval('{table}_id_seq', %s)", max(source.execute(last + table, [table]))
            )
    monkeypatch.setenv("FORMSCOUT_DB", postgresql_url)


@pytest.fixture(params=["sqlite", "postgresql"])
def release(request):
    """Runs the test once on each store."""
    request.getfixturevalue(f"{request.param}_release")


@pytest.fixture
def serve_catalog(start):
    """`with serve_catalog() as client`, once the catalog is in place."""

    def client():
        url = address_of(start("serve", "--port", 0, "--json-logs", "--delay", 0))
        return httpx.Client(base_url=url, trust_env=False, timeout=120)

    return client
