"""Formscout: find a topic's search forms, catalog them and make them callable.

The names in `__all__` are the public API. Every module under this package is private.
"""

from crawler.api import crawl, read_forms, search
from crawler.errors import FormscoutError, InputError

__all__ = ["FormscoutError", "InputError", "crawl", "read_forms", "search"]
