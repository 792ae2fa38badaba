"""A profile as a whole: its settings, its export and its erasure."""

import json
from dataclasses import asdict
from datetime import datetime

from crawler.addons.contexts import tables
from crawler.addons.contexts.linkbase import filing
from crawler.addons.contexts.reader import accounts, activity
from crawler.addons.contexts.reader.interests import list_interests
from crawler.addons.contexts.reader.model import Reader
from crawler.addons.contexts.reader.trails import saved_trails
from crawler.catalog.store import Catalog
from crawler.errors import InputError
from crawler.rows import timestamp

REPEAT_VISITS = range(2, 101)


def set_private(catalog: Catalog, reader: Reader, private: bool) -> None:
    with catalog.writing() as connection:
        accounts.update_reader(connection, reader, private=private)


def set_repeat_visits(catalog: Catalog, reader: Reader, number: int) -> None:
    if number not in REPEAT_VISITS:
        raise InputError(f"Give from {REPEAT_VISITS[0]} to {REPEAT_VISITS[-1]} visits.")
    with catalog.writing() as connection:
        accounts.update_reader(connection, reader, repeat_visits=number)


def export_profile(catalog: Catalog, reader: Reader) -> str:
    """All that is known of a reader, except their secrets, as JSON."""
    found = list_interests(catalog, reader)
    with catalog.reading() as connection:
        interests = [
            {
                "keywords": each.context.keywords,
                "active": each.active,
                "subscribed": each.subscribed,
                "used_at": each.context.used_at,
                "pages": filing.pages_of(connection, each.context.id, None),
                "terms": each.context.vector,
            }
            for each in found
        ]
        profile = {
            "name": reader.name,
            "created_at": reader.created_at,
            "private": reader.private,
            "repeat_visits": reader.repeat_visits,
            "bookmarks": activity.list_bookmarks(connection, reader.id),
            "opinions": activity.list_opinions(connection, reader.id),
            "visits": activity.list_visits(connection, reader.id),
            "trails": saved_trails(connection, reader),
            "interests": interests,
        }
    return json.dumps(
        profile,
        indent=1,
        ensure_ascii=False,
        default=lambda value: timestamp(value) if isinstance(value, datetime) else asdict(value),
    )


def erase_profile(catalog: Catalog, reader: Reader) -> None:
    """All but the account. Pages that only this reader had shared leave the shared linkbase."""
    with catalog.writing() as connection:
        filing.remove_linkbase(connection, reader.id)
        for table in (tables.bookmarks, tables.opinions, tables.visits, tables.trails):
            connection.execute(table.delete().filter_by(reader_id=reader.id))
