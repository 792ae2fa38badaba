"""Empty databases of both kinds. `pg_virtualenv -t pytest` supplies the PostgreSQL server.

The migrations run once on each store, and a test that wants a catalog gets a copy of the result.
"""

import os
import shutil
from contextlib import contextmanager
from uuid import uuid4

import pytest
from sqlalchemy import URL, make_url

from crawler.catalog.store import open_catalog
from tests.support.programs import lacking


@contextmanager
def _postgresql_database(template="template0"):
    """On the server that the PG* variables describe."""
    if not os.environ.get("PGHOST"):
        lacking("A PostgreSQL server for tests (run them under `pg_virtualenv -t`)")
    import psycopg

    name = f"formscout_test_{uuid4().hex}"
    url = URL.create(
        "postgresql",
        username=os.environ.get("PGUSER"),
        password=os.environ.get("PGPASSWORD"),
        host=os.environ["PGHOST"],
        port=int(os.environ.get("PGPORT", 5432)),
        database=name,
    )
    with psycopg.connect(autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {template} ENCODING 'UTF8'")
        yield url.render_as_string(hide_password=False)
        server.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    """The path of an empty catalog, to copy."""
    path = tmp_path_factory.mktemp("template") / "empty.db"
    open_catalog(str(path), create=True).close()
    return path


@pytest.fixture(scope="session")
def _postgresql_template():
    with _postgresql_database() as url:
        open_catalog(url, create=True).close()
        yield make_url(url).database


@pytest.fixture
def sqlite_url(request, tmp_path):
    """Nothing is there yet, unless the test also takes `catalog`."""
    path = tmp_path / "catalog.db"
    if "catalog" in request.fixturenames:
        shutil.copy(request.getfixturevalue("sqlite_template"), path)
    return f"sqlite:///{path}"


@pytest.fixture
def postgresql_url(request):
    """A database of its own. It has no tables, unless the test also takes `catalog`."""
    template = "template0"
    if "catalog" in request.fixturenames:
        template = request.getfixturevalue("_postgresql_template")
    with _postgresql_database(template) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def db_url(request):
    """Runs the test once on each store."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def catalog(db_url):
    """An open, empty catalog at `db_url`."""
    with open_catalog(db_url, create=True) as opened:
        yield opened
