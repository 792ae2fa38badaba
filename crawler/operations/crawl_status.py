"""How crawls stand: counts, errors, the sites with their reasons, and why nothing was found."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field
from sqlalchemy import Connection

from crawler.catalog import crawls, sites
from crawler.catalog.crawls import Crawl, ErrorCount, State
from crawler.catalog.finds import finds_of
from crawler.catalog.passed_over import PassedOver, passed_over_on
from crawler.catalog.sites import Origin, Site, SiteState
from crawler.catalog.store import Catalog
from crawler.net.urls import site_of
from crawler.operations.empty_crawls import Diagnosis, causes_of, in_words
from crawler.rows import Row, Time
from crawler.seeding.seed_lists import parse_seed
from crawler.spiders.lifecycle import is_alive


class CrawlStatus(Row):
    id: int
    topic: str
    state: State
    reason: str = Field(description="Why it is not running.")
    queued: bool = Field(description="Whether workers run it.")
    started_at: Time
    updated_at: Time
    pages: int
    max_pages: int
    forms: int
    new_forms: int
    sites: dict[str, int] = Field(description="How many are in each state.")
    errors: dict[str, ErrorCount] = Field(description="By kind.")
    agreed_attributes: list[str] = Field(description="What sources ask beyond the topic's own.")
    why_empty: str = Field(description="For a crawl that ended with no form.")
    causes: list[Diagnosis] = Field(description="The same by seed, each with what to do.")


@dataclass(frozen=True)
class SiteStatus:
    site: str
    state: SiteState
    origin: Origin
    score: float
    why: str
    on_topic: bool | None
    note: str
    pages: int
    forms: int
    not_kept: Sequence[PassedOver] = ()  # at most ten search forms and ten others


def crawl_status(catalog: Catalog, crawl_id: int) -> CrawlStatus:
    with catalog.reading() as connection:
        return _status(catalog, connection, crawls.get_crawl(connection, crawl_id))


def crawl_statuses(
    catalog: Catalog, limit: int = 20, offset: int = 0, *, topic: str | None = None
) -> list[CrawlStatus]:
    """Newest first."""
    with catalog.reading() as connection:
        listed = crawls.list_crawls(connection, topic=topic, limit=limit, offset=offset)
        return [_status(catalog, connection, crawl) for crawl in listed]


def site_statuses(
    catalog: Catalog, crawl_id: int, *, limit: int = 20, site: str | None = None
) -> list[SiteStatus]:
    """The sites that gave most forms, then the best ranked; or the one named."""
    name = site and site_of(parse_seed(site).url)
    with catalog.reading() as connection:
        crawls.get_crawl(connection, crawl_id)
        return [
            _site_status(connection, s) for s in sites.top_sites(connection, crawl_id, limit, name)
        ]


def forms_by_fetch(catalog: Catalog, crawl_id: int) -> list[int]:
    """For each form that the crawl kept, how many pages it had fetched by then. Ascending."""
    with catalog.reading() as connection:
        return [find.at_page for find in finds_of(connection, crawl_id)]


def _site_status(connection: Connection, s: Site) -> SiteStatus:
    score, left = round(s.score, 3), passed_over_on(connection, s.id)
    return SiteStatus(
        s.site, s.state, s.origin, score, s.why, s.on_topic, s.note, s.pages, s.forms, left
    )


def _status(catalog: Catalog, connection: Connection, crawl: Crawl) -> CrawlStatus:
    state, reason = crawl.state, crawl.reason
    if state in crawls.ACTIVE and not is_alive(catalog, connection, crawl):
        state, reason = "stopped", "Its process ended without notice."
    finds = finds_of(connection, crawl.id)
    totals = sites.site_totals(connection, crawl.id)
    errors = crawls.errors_of(connection, crawl.id)
    empty = not finds and state in ("finished", "failed")
    causes = causes_of(connection, crawl) if empty else []
    return CrawlStatus(
        id=crawl.id,
        topic=crawl.topic,
        state=state,
        reason=reason,
        queued=crawl.queued,
        started_at=crawl.started_at,
        updated_at=crawl.updated_at,
        pages=crawl.pages,
        max_pages=crawl.settings["max_pages"],
        forms=len(finds),
        new_forms=sum(find.is_new for find in finds),
        sites=totals.by_state,
        errors=errors,
        agreed_attributes=crawl.agreed_attributes,
        why_empty=in_words(causes),
        causes=causes,
    )
