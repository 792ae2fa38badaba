import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import make_url, text

from crawler.catalog.failures import CatalogError
from crawler.catalog.forms import store_form
from crawler.catalog.model import Query
from crawler.catalog.store import open_catalog
from crawler.errors import FormscoutError, InputError
from crawler.operations.catalog import list_changes, search_forms
from tests.support.sightings import sighting, store

WRITER = """
import sys
from crawler.catalog.store import open_catalog
from tests.support.sightings import sighting, store
import alembic.command
print(flush=True)
sys.stdin.read()
with open_catalog(sys.argv[1], create=True) as catalog:
    for n in range(20):
        store(catalog, sighting("author", page=f"http://site{n}.test/"))
"""


def total(catalog):
    return search_forms(catalog, Query()).total


def test_a_missing_catalog_is_not_made_by_a_reader(db_url, tmp_path):
    with pytest.raises(InputError, match=r"There is no catalog .* `formscout crawl`"):
        open_catalog(db_url)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("path", ["plain.db", "new/folder/a b%20?é@.db"])
def test_a_path_names_a_sqlite_file(path):
    open_catalog(path, create=True).close()
    assert Path(path).is_file()


@pytest.mark.parametrize("create", [False, True])
def test_a_file_that_is_no_catalog_is_left_as_it_is(create):
    Path("notes.txt").write_text("Not a database.\n" * 100)
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE forms (name)")
    for path in (Path("notes.txt"), Path("other.db")):
        before = path.read_bytes()
        with pytest.raises(InputError, match="is not a Formscout catalog"):
            open_catalog(str(path), create=create)
        assert path.read_bytes() == before


def test_a_catalog_from_a_newer_release_is_refused(catalog, db_url):
    with catalog.writing() as connection:
        connection.execute(text("UPDATE formscout_version SET version_num = '9999'"))
    with pytest.raises(CatalogError, match="newer release"):
        open_catalog(db_url, create=True)


@pytest.mark.parametrize(
    "db",
    [
        "postgresql://me:hunter2@/x?host=/no/such/folder",
        "postgres://me@/x?host=/no/such/folder&password=hunter2",
        "postgresql://me:a@hunter2@localhost/x",
        "postgresql://me:hunter2/x",
        "postgresql:/me:hunter2@localhost/x",
        "mysql://me:hunter2@localhost/x",
        "host=localhost password=hunter2",
        "sqlite://",
        "sqlite:///x.db?timeout=soon",
        "",
        ".",
    ],
)
def test_a_bad_address_gets_a_message_without_its_password(db):
    with pytest.raises(FormscoutError) as refusal:
        open_catalog(db, create=True)
    assert "hunter2" not in str(refusal.value)


def test_a_wrong_password_is_not_repeated(postgresql_url):
    wrong = make_url(postgresql_url).set(password="hunter2", database="no_such_database")
    with pytest.raises(CatalogError, match="cannot be used") as refusal:
        open_catalog(wrong.render_as_string(hide_password=False))
    assert "hunter2" not in str(refusal.value)


def test_a_locked_catalog_says_so_and_can_still_be_read(catalog, db_url):
    option = "timeout=0.05" if db_url.startswith("sqlite") else "options=-clock_timeout%3D50"
    with open_catalog(f"{db_url}?{option}") as other:
        with catalog.writing() as connection:
            store_form(connection, sighting("author"))
            with pytest.raises(CatalogError, match="is locked by another program"):
                store(other, sighting("title"))
            assert total(other) == 0
        assert total(other) == 1


def test_a_reader_keeps_its_view_and_stops_no_writer(catalog):
    count = text("SELECT count(*) FROM forms")
    with catalog.reading() as connection:
        assert connection.scalar(count) == 0
        store(catalog, sighting("author"))
        assert connection.scalar(count) == 0
    assert total(catalog) == 1


def test_a_full_disk_loses_only_the_write_that_met_it(sqlite_url):
    with open_catalog(sqlite_url, create=True) as catalog:
        store(catalog, sighting("author"))
        with pytest.raises(CatalogError, match="the disk is full"), catalog.writing() as connection:
            connection.exec_driver_sql("PRAGMA max_page_count = 1")
            store_form(connection, sighting("title", reason="x" * 100_000))
    with open_catalog(sqlite_url) as catalog, catalog.reading() as connection:
        assert connection.scalar(text("PRAGMA integrity_check")) == "ok"
        assert total(catalog) == 1


def test_a_damaged_file_says_so():
    open_catalog("catalog.db", create=True).close()
    Path("catalog.db").write_bytes(Path("catalog.db").read_bytes()[:5000])
    with pytest.raises(CatalogError, match="is damaged"):
        open_catalog("catalog.db")


def test_writes_to_a_deleted_file_are_not_lost_in_silence():
    with open_catalog("catalog.db", create=True) as catalog:
        Path("catalog.db").unlink()
        with pytest.raises(CatalogError, match="was moved, deleted or replaced"):
            store(catalog, sighting("author"))


def test_a_lost_connection_says_so_and_the_next_transaction_works(postgresql_url):
    with open_catalog(postgresql_url, create=True) as catalog:
        with pytest.raises(CatalogError, match="was lost"), catalog.writing() as connection:
            store_form(connection, sighting("author"))
            connection.execute(text("SELECT pg_terminate_backend(pg_backend_pid())"))
        assert total(catalog) == 0


def test_processes_that_create_and_fill_one_catalog_at_once_store_each_form_once(db_url):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[2]}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, db_url], **pipes) for _ in range(3)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait(120) for writer in writers] == [0, 0, 0]
    with open_catalog(db_url) as catalog:
        assert total(catalog) == len(list_changes(catalog)) == 20
