"""Trails: the pages that a reader went through, kept to come back to."""

from itertools import groupby

import sqlalchemy as sa

from crawler.addons.contexts.reader import accounts, activity
from crawler.addons.contexts.reader.model import Reader, Step, Trail
from crawler.addons.contexts.tables import trails
from crawler.catalog.schema import now
from crawler.catalog.store import Catalog
from crawler.errors import InputError, NotFoundError

MAX_STEPS = 200
MAX_TRAILS = 500
LONGEST_NAME = 100


def current_trail(catalog: Catalog, reader: Reader) -> list[Step]:
    with catalog.reading() as connection:
        return _current(connection, reader)


def start_trail(catalog: Catalog, reader: Reader) -> None:
    with catalog.writing() as connection:
        accounts.update_reader(connection, reader, trail_since=now(), reopened_trail=None)


def save_trail(catalog: Catalog, reader: Reader, name: str) -> Trail:
    """Keep the current trail under a name, and start another."""
    if not 0 < len(name := name.strip()) <= LONGEST_NAME:
        raise InputError(f"A trail's name has 1 to {LONGEST_NAME} characters.")
    with catalog.writing() as connection:
        if not (steps := _current(connection, reader)):
            for latest in saved_trails(connection, reader)[:1]:
                if latest.name == name:  # the same request, sent twice
                    return latest
            raise InputError("The trail is empty. Open a page first.")
        if len(saved_trails(connection, reader)) >= MAX_TRAILS:
            raise InputError(f"A reader can have at most {MAX_TRAILS} trails. Delete one first.")
        saved = {"name": name, "steps": list(map(vars, steps)), "saved_at": now()}
        connection.execute(trails.insert().values(reader_id=reader.id, **saved))
        accounts.update_reader(connection, reader, trail_since=now(), reopened_trail=None)
        return saved_trails(connection, reader)[0]


def list_trails(catalog: Catalog, reader: Reader) -> list[Trail]:
    """Newest first."""
    with catalog.reading() as connection:
        return saved_trails(connection, reader)


def reopen_trail(catalog: Catalog, reader: Reader, trail_id: int) -> Step:
    """Make a saved trail the current one, and give the page that it ended on."""
    trail = _saved(catalog, reader, trail_id)
    with catalog.writing() as connection:
        accounts.update_reader(connection, reader, trail_since=now(), reopened_trail=trail.id)
    return trail.steps[-1]


def delete_trail(catalog: Catalog, reader: Reader, trail_id: int) -> None:
    trail = _saved(catalog, reader, trail_id)
    with catalog.writing() as connection:
        connection.execute(trails.delete().filter_by(id=trail.id, reader_id=reader.id))


def saved_trails(connection: sa.Connection, reader: Reader) -> list[Trail]:
    rows = connection.execute(trails.select().filter_by(reader_id=reader.id).order_by(-trails.c.id))
    return [Trail(r.id, r.name, tuple(Step(**step) for step in r.steps), r.saved_at) for r in rows]


def _saved(catalog: Catalog, reader: Reader, trail_id: int) -> Trail:
    if trail := next((each for each in list_trails(catalog, reader) if each.id == trail_id), None):
        return trail
    raise NotFoundError(f"You have no trail {trail_id}.")


def _current(connection: sa.Connection, reader: Reader) -> list[Step]:
    visits = activity.list_visits(connection, reader.id, since=reader.trail_since, limit=MAX_STEPS)
    saved = saved_trails(connection, reader) if reader.reopened_trail else []
    steps = [step for trail in saved if trail.id == reader.reopened_trail for step in trail.steps]
    steps += [Step(visit.url, visit.title) for visit in reversed(visits)]
    return [step for step, _ in groupby(steps)][-MAX_STEPS:]
