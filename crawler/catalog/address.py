"""Where a catalog is: from what the operator typed to a URL, and back without the password."""

import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from crawler.errors import InputError

# None of these messages repeats what was typed, since it may hold a password.
_EXPECTED = (
    "Give --db as the path of a SQLite file, sqlite:///PATH, or postgresql://USER@HOST/DATABASE."
)
_NOT_A_PATH = re.compile(r"://|^(sqlite|postgres)[\w+]*:|password\s*=", re.IGNORECASE)


def database_url(db: str) -> URL:
    try:
        url = make_url(db) if _NOT_A_PATH.search(db) else URL.create("sqlite", database=db)
    except (ArgumentError, ValueError):
        raise InputError(f"The catalog's address cannot be read. {_EXPECTED}") from None
    backend = url.drivername.partition("+")[0].lower()
    if backend in ("postgres", "postgresql"):
        if db.count("@") > 1:
            raise InputError("In the catalog's URL, write each @ of a name or password as %40.")
        return url.set(drivername="postgresql+psycopg")
    if backend != "sqlite":
        raise InputError(f"A catalog lives in SQLite or PostgreSQL. {_EXPECTED}")
    if url.host or url.username or url.database in (None, "", ":memory:") or "\0" in db:
        raise InputError(f"The catalog's address names no file. {_EXPECTED}")
    return url.set(drivername="sqlite", database=str(Path(url.database).expanduser().absolute()))


def without_password(url: URL) -> str:
    if url.drivername == "sqlite":
        return f"sqlite:///{url.database}"
    secrets = [name for name in url.query if "password" in name.lower()]
    return url.difference_update_query(secrets).set(drivername="postgresql").render_as_string()
