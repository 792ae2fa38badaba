"""Empty databases of both kinds. `pg_virtualenv -t pytest` supplies the PostgreSQL server."""

import os
from uuid import uuid4

import pytest
from sqlalchemy import URL

from crawler.catalog.store import open_catalog
from tests.support.programs import lacking


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path}/catalog.db"


@pytest.fixture
def postgresql_url():
    """A database of its own, on the server that the PG* variables describe."""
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
        server.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8'")
        yield url.render_as_string(hide_password=False)
        server.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def db_url(request):
    """Runs the test once on each store."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def catalog(db_url):
    """An open, empty catalog at `db_url`."""
    with open_catalog(db_url, create=True) as opened:
        yield opened
