"""Enumerating the records behind one catalogued form."""

from collections.abc import Generator
from dataclasses import dataclass

from crawler.catalog.store import Catalog
from crawler.errors import InputError
from crawler.operations.catalog import get_form
from crawler.operations.query import open_session
from crawler.querying.model import Criteria, SourcedRecord
from crawler.querying.surfacing import Surfacer
from crawler.settings import Settings

FEWEST_REQUESTS = 3  # the form's page, the nonsense query and a real one


@dataclass(frozen=True)
class SurfacingSummary:
    records: int
    queries: int
    requests: int
    exhausted: bool  # nothing more was turning up


def surface_form(
    catalog: Catalog, form_id: int, fixed: Criteria, settings: Settings, max_requests: int
) -> Generator[SourcedRecord | SurfacingSummary, None, None]:
    """Each record once, as it is found, and then a summary."""
    if max_requests < FEWEST_REQUESTS:
        raise InputError(f"Surfacing takes at least {FEWEST_REQUESTS} requests.")
    entry = get_form(catalog, form_id)
    count = 0
    with open_session(catalog, entry, settings, max_requests=max_requests) as session:
        surfacer = Surfacer(session, fixed)
        for record in surfacer.records():
            count += 1
            yield SourcedRecord(entry.id, entry.site, record)
    yield SurfacingSummary(count, surfacer.queries, session.requests, surfacer.exhausted)
