"""A reading as the JSON row that `inspect`, `search` and `export` share."""

from typing import Any

from crawler.attributes.model import Reading


def reading_row(reading: Reading) -> dict[str, Any]:
    """Users' scripts read these keys: add to them, and never rename one."""
    form = reading.form
    return {
        "kind": form.kind,
        "index": form.index,
        "page_url": form.page_url,
        "heading": form.heading,
        "searchable": form.searchable,
        "search_probability": round(form.search_probability, 3),
        "needs_browser": form.needs_browser,
        "topic": reading.topic,
        "action": form.action,
        "charset": form.charset,
        "request": _members(form.request),
        "fields": [
            _members(field) | {"options": [_members(option) for option in field.options]}
            for field in form.fields
        ],
        "attributes": [_members(attribute) for attribute in reading.attributes],
    }


def _members(record: object) -> dict[str, Any]:
    return {k: list(v) if isinstance(v, tuple) else v for k, v in vars(record).items()}
