"""Forms and their changes as JSON rows. Users' scripts read these keys: never rename one."""

from datetime import datetime
from typing import Any

from crawler.attributes.model import reading_row
from crawler.catalog.model import Change, Entry

_OBSTACLES = {
    "gone": "It is no longer on its page.",
    "robots.txt": "The site's robots.txt forbids the address that it submits to.",
    "needs-browser": "A script submits it, so it needs a browser.",
    "failed": "It failed when it was last tried.",
}


def form_row(entry: Entry) -> dict[str, Any]:
    probe, correction = entry.probe, entry.correction
    return {
        "id": entry.id,
        "site": entry.site,
        "title": entry.title,
        **reading_row(entry.reading),
        "topic": entry.topic,
        "topics": list(entry.topics),
        "status": entry.status,
        "reason": entry.reason,
        "trail": list(entry.trail),
        "noindex": entry.noindex,
        "first_seen": timestamp(entry.first_seen),
        "last_seen": timestamp(entry.last_seen),
        "queryable": entry.obstacle is None,
        "obstacle": entry.obstacle,
        "probe": probe and vars(probe) | {"at": timestamp(probe.at)},
        "correction": correction and vars(correction) | {"at": timestamp(correction.at)},
    }


def change_row(change: Change) -> dict[str, Any]:
    return {
        "id": change.id,
        "kind": change.kind,
        "at": timestamp(change.at),
        "form": change.form_id,
        "site": change.site,
        "page_url": change.page_url,
        "topic": change.topic,
        "crawl": change.crawl_id,
        "added": list(change.fields.added),
        "removed": list(change.fields.removed),
        "altered": list(change.fields.altered),
        "submission_changed": change.fields.submission,
    }


def describe_change(change: Change) -> str:
    """For people: `changed: added isbn; removed year`."""
    fields = change.fields
    lists = {"added": fields.added, "removed": fields.removed, "altered": fields.altered}
    details = [f"{verb} {', '.join(names)}" for verb, names in lists.items() if names]
    if fields.submission:
        details.append("submits in another way")
    return f"{change.kind}: {'; '.join(details)}" if details else change.kind


def describe_obstacle(entry: Entry) -> str:
    """Why a form cannot be queried, in a sentence; empty if it can."""
    return _OBSTACLES[entry.obstacle] if entry.obstacle else ""


def timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")
