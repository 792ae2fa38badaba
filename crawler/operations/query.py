"""Querying or surfacing one catalogued form."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from crawler.catalog.model import Entry
from crawler.catalog.result_paths import store_paths
from crawler.catalog.store import Catalog
from crawler.errors import FetchError, FormscoutError, InputError, RefusedError
from crawler.net.messages import Request
from crawler.operations.catalog import get_form, record_probe, record_robots, result_paths
from crawler.querying.buttons import search_request
from crawler.querying.filling import fill
from crawler.querying.model import Criteria, Outcome, QueryResult, SourcedRecord, SourceReport
from crawler.querying.safety import check_search
from crawler.querying.session import FormSession
from crawler.querying.surfacing import Surfacer
from crawler.records.model import ReplyError
from crawler.settings import Settings

Event = SourcedRecord | SourceReport
Events = Generator[Event, None, None]
FEWEST_REQUESTS = 3  # the form's page, the nonsense query and a real one


def collect(events: Iterable[Event]) -> QueryResult:
    seen = list(events)
    return QueryResult(
        tuple(event for event in seen if isinstance(event, SourcedRecord)),
        tuple(event for event in seen if isinstance(event, SourceReport)),
    )


def plan_query(catalog: Catalog, form_id: int, criteria: Criteria) -> Request:
    """What a query would send, with the tokens that the crawl saw. It fetches nothing."""
    reading = get_form(catalog, form_id).reading
    check_search(reading.form)
    return search_request(reading.form, fill(reading, criteria).values)


def query_form(catalog: Catalog, form_id: int, criteria: Criteria, settings: Settings) -> Events:
    """Each record as it is read, and then a report.

    It raises if no page of results can be had. If a later page fails, the report says so.
    """
    entry = get_form(catalog, form_id)
    seen: set[object] = set()
    more, detail = False, ""
    with open_session(catalog, entry, settings) as session:
        filling = session.fill(criteria)
        try:
            for number, page in enumerate(session.pages(filling), 1):
                fresh = {r.key: r for r in page.records if r.key not in seen}
                room = settings.max_records - len(seen)
                for record in list(fresh.values())[:room]:
                    seen.add(record.key)
                    yield SourcedRecord(entry.id, entry.site, record)
                full = len(fresh) >= room or number >= settings.max_result_pages
                if full or not fresh:
                    more = len(fresh) > room or (bool(fresh) and page.next is not None)
                    break
        except FormscoutError as error:
            if not seen:
                raise
            more, detail = True, f"A later page failed. {error}"
    if seen and not (entry.probe and entry.probe.works and entry.obstacle is None):
        record_probe(catalog, entry.id, True, "A query gave records.")
    outcome: Outcome = "records" if seen else "no-results"
    yield SourceReport(
        entry.id, entry.site, outcome, len(seen), more, detail, notes=tuple(filling.notes)
    )


@contextmanager
def open_session(
    catalog: Catalog, entry: Entry, settings: Settings, max_requests: float = float("inf")
) -> Iterator[FormSession]:
    """What the session learns of the form goes into the catalog."""
    if entry.status == "gone":
        raise InputError(f"Form {entry.id} was no longer on its page at the last crawl.")
    known = result_paths(catalog, entry.id)
    with FormSession(entry.reading, settings, known, max_requests) as session:
        try:
            yield session
        except RefusedError as error:
            if error.kind == "robots" and not session.requests:
                record_robots(catalog, entry.id, False)
            raise
        except (FetchError, ReplyError) as error:
            # If the form answered the nonsense query, it works, and only this query failed.
            if not session.has_answered:
                record_probe(catalog, entry.id, False, str(error))
            raise
        finally:
            if session.has_answered and entry.obstacle == "robots.txt":
                record_robots(catalog, entry.id, True)
            if session.paths and session.paths != known:
                with catalog.writing() as connection:
                    store_paths(connection, entry.id, session.paths)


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
