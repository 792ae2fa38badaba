"""The full-text index: FTS5 on SQLite, a tsvector on PostgreSQL."""

import re

import sqlalchemy as sa

from crawler.attributes.model import Reading


def index_words(connection: sa.Connection, form_id: int, reading: Reading, about: str) -> None:
    names = " ".join(attribute.name for attribute in reading.attributes)
    main = " ".join(re.findall(r"[^\W_]+", f"{about} {names}".lower()))
    forget_words(connection, form_id)
    if connection.dialect.name == "sqlite":
        statement = "INSERT INTO form_words (rowid, main, other) VALUES (:id, :main, '')"
    else:
        statement = "INSERT INTO form_words VALUES (:id, to_tsvector('simple', :main))"
    connection.execute(sa.text(statement), {"id": form_id, "main": main})


def forget_words(connection: sa.Connection, form_id: int) -> None:
    connection.execute(sa.text("DELETE FROM form_words WHERE rowid = :id"), {"id": form_id})
