"""A profile as a whole: its settings, its export and its erasure."""

import json
from dataclasses import asdict
from datetime import datetime

from crawler.addons.contexts.linkbase import filing
from crawler.addons.contexts.linkbase.groups import StoredGroups
from crawler.addons.contexts.profiles import accounts, activity, bookmarks
from crawler.addons.contexts.profiles.model import Reader
from crawler.addons.contexts.reader.interests import ACTIVE_INTERESTS
from crawler.catalog.store import Catalog
from crawler.errors import InputError
from crawler.exports.rows import timestamp

REPEAT_VISITS = range(2, 101)


def set_private(catalog: Catalog, reader: Reader, private: bool) -> None:
    with catalog.writing() as connection:
        accounts.update_reader(connection, reader.id, private=private)


def set_repeat_visits(catalog: Catalog, reader: Reader, number: int) -> None:
    if number not in REPEAT_VISITS:
        raise InputError(f"Give from {REPEAT_VISITS[0]} to {REPEAT_VISITS[-1]} visits.")
    with catalog.writing() as connection:
        accounts.update_reader(connection, reader.id, repeat_visits=number)


def export_profile(catalog: Catalog, reader: Reader) -> str:
    """All that is known of a reader, but for their secrets, as JSON."""
    with catalog.reading() as connection:
        subscribed = {s.interest_id for s in activity.list_subscriptions(connection, reader.id)}
        interests = [
            {
                "keywords": each.keywords,
                "active": place < ACTIVE_INTERESTS,
                "subscribed": each.id in subscribed,
                "used_at": each.used_at,
                "pages": filing.pages_of(connection, each.id, None),
                "terms": each.vector,
            }
            for place, each in enumerate(StoredGroups(connection, reader.id).contexts())
        ]
        profile = {
            "name": reader.name,
            "created_at": reader.created_at,
            "private": reader.private,
            "repeat_visits": reader.repeat_visits,
            "bookmarks": bookmarks.list_bookmarks(connection, reader.id),
            "opinions": activity.list_opinions(connection, reader.id),
            "visits": activity.list_visits(connection, reader.id),
            "trails": activity.list_trails(connection, reader.id),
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
        activity.delete_activity(connection, reader.id)
