"""A reading belongs to a form and a topic: each topic has its own names for the form's fields.

A form's row holds the reading that is shown when no topic is named, and those that differ from it.
The catalog remembers each topic as it was when its forms were read.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from crawler.attributes.builder import AttributeBuilder
from crawler.attributes.model import Reading
from crawler.attributes.topics import Topic, builtin_topics, topic_from_text, topic_to_text
from crawler.catalog.entries import WHOLE_FORMS, FormRow, reading_of, reading_to_json
from crawler.catalog.indexing import index_form, lock_site
from crawler.catalog.ranker_state import load_ranker_state
from crawler.catalog.store import insert
from crawler.catalog.tables.forms import form_details, form_topics, forms, read_topics

_parsed = lru_cache(maxsize=32)(topic_from_text)


def read_again(connection: sa.Connection, topic: Topic) -> None:
    """If the topic has changed, name its stored forms' fields anew. Nothing is fetched."""
    text, stored = topic_to_text(topic), read_topics.c
    if connection.scalar(sa.select(stored.text).where(stored.name == topic.name)) == text:
        return
    added = insert(connection, read_topics).values(name=topic.name, text=text)
    connection.execute(added.on_conflict_do_update(index_elements=["name"], set_={"text": text}))
    learned = load_ranker_state(connection, topic.name).states.get("attributes")
    builder = AttributeBuilder(topic, learned)
    filed = sa.select(forms.c.site, forms.c.id).join(form_topics)
    filed = filed.where(form_topics.c.name == topic.name).order_by(forms.c.site)
    for site, form_id in connection.execute(filed).all():
        lock_site(connection, site)
        if not (row := connection.execute(WHOLE_FORMS.where(forms.c.id == form_id)).first()):
            continue
        before = reading_of(row, topic.name)
        if (after := builder.read_again(before, row.title)) != before:
            details = with_reading(connection, row, after, topic.name)
            chosen = form_details.update().where(form_details.c.form_id == form_id)
            connection.execute(chosen, details)
            index_form(connection, form_id)


def with_reading(
    connection: sa.Connection, row: FormRow, reading: Reading, topic: str
) -> dict[str, Any]:
    """The columns of readings, now that `topic` has read the form. Other topics keep theirs.

    The latest reading is shown, unless it is a built-in topic's and a user's topic has one.
    """
    topics = _read_topics(connection, {topic, *row.found_topics})
    readings = {topic: reading}
    for name in (name for name in row.found_topics if name in topics and name != topic):
        earlier = reading_of(row, name)
        readings[name] = replace(earlier, form=reading.form)
        if _asked(earlier) != _asked(reading):
            readings[name] = AttributeBuilder(topics[name]).read_again(readings[name], row.title)
    own = (name for name in readings if name in topics and _is_users(topics[name]))
    shown = readings[next(own, topic)]
    others = {
        name: {key: value for key, value in reading_to_json(each).items() if key != "form"}
        for name, each in readings.items()
        if each != shown
    }
    return {"reading": reading_to_json(shown), "other_readings": others or None}


def _read_topics(connection: sa.Connection, names: set[str]) -> dict[str, Topic]:
    if len(names) == 1:
        return {}
    rows = connection.execute(read_topics.select().where(read_topics.c.name.in_(names)))
    return {row.name: _parsed(row.text) for row in rows}


def _is_users(topic: Topic) -> bool:
    return not topic.is_any and topic not in builtin_topics()


def _asked(reading: Reading) -> list[object]:
    fields = (field for field in reading.form.fields if field.asks)
    return [(field.name, field.type, field.label, field.options) for field in fields]
