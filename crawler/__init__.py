"""Formscout: find a topic's search forms, catalog them, call them and harvest their records.

The names in `__all__` are the public API. Every module under this package is private.
"""

from importlib import import_module

from crawler import api
from crawler.api import crawl, harvest, query, read_forms, search, surface
from crawler.errors import FormscoutError, InputError

# The package of that name would take the function's place when it is first imported.
import_module("crawler.records")
globals()["records"] = api.records

__all__ = [
    "FormscoutError",
    "InputError",
    "crawl",
    "harvest",
    "query",
    "read_forms",
    "records",
    "search",
    "surface",
]
