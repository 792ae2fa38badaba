"""Stored topics."""

import sqlalchemy as sa

from crawler.attributes.topics import Topic, topic_from_text, topic_to_text
from crawler.catalog.store import insert
from crawler.catalog.tables.topics import topics


def get_topic(connection: sa.Connection, name: str) -> Topic | None:
    text = connection.scalar(sa.select(topics.c.text).where(topics.c.name == name))
    return topic_from_text(text) if text else None


def list_topics(connection: sa.Connection) -> list[Topic]:
    texts = connection.scalars(sa.select(topics.c.text).order_by(topics.c.name))
    return list(map(topic_from_text, texts))


def put_topic(connection: sa.Connection, topic: Topic) -> None:
    text = topic_to_text(topic)
    topic_from_text(text)  # one that could not be read back would break every listing
    added = insert(connection, topics).values(name=topic.name, text=text)
    connection.execute(added.on_conflict_do_update(index_elements=["name"], set_={"text": text}))


def delete_topic(connection: sa.Connection, name: str) -> None:
    connection.execute(topics.delete().where(topics.c.name == name))
