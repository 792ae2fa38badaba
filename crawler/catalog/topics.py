"""Topics that are stored in the catalog."""

import os
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from crawler.attributes.topics import Topic, load_topic, topic_from_text, topic_to_text
from crawler.catalog.failures import NoCatalogError
from crawler.catalog.store import insert, open_catalog
from crawler.catalog.tables.crawls import topics
from crawler.errors import InputError


def read_topic(name_or_path: str | Path, db: str) -> Topic:
    """A built-in topic, a topic file, or else one stored in `db`, which is never created.

    It opens files, so the name must come from the operator.
    """
    try:
        return load_topic(name_or_path)
    except InputError:
        if not any(map(os.path.isfile, (name_or_path, f"{name_or_path}.toml"))):
            with suppress(NoCatalogError), open_catalog(db) as catalog, catalog.reading() as stored:
                if topic := get_topic(stored, "-".join(str(name_or_path).lower().split())):
                    return topic
        raise


def get_topic(connection: sa.Connection, name: str) -> Topic | None:
    text = get_text(connection, name)
    return topic_from_text(text, name) if text else None


def get_text(connection: sa.Connection, name: str) -> str | None:
    """As it was typed, with its comments."""
    text: str | None = connection.scalar(sa.select(topics.c.text).where(topics.c.name == name))
    return text


def list_topics(connection: sa.Connection) -> list[Topic]:
    rows = connection.execute(sa.select(topics).order_by(topics.c.name))
    return [topic_from_text(row.text, row.name) for row in rows]


def put_topic(connection: sa.Connection, topic: Topic, text: str | None = None) -> None:
    """`text` is what the topic was read from."""
    text = text or topic_to_text(topic)
    topic_from_text(text, topic.name)  # one that could not be read back would break every listing
    added = insert(connection, topics).values(name=topic.name, text=text)
    connection.execute(added.on_conflict_do_update(index_elements=["name"], set_={"text": text}))


def delete_topic(connection: sa.Connection, name: str) -> None:
    connection.execute(topics.delete().where(topics.c.name == name))
