"""What a caller may ask of a crawl: a known topic, web addresses and a budget. Nothing else."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from crawler.catalog import crawls
from crawler.errors import InputError, NotFoundError, RefusedError
from crawler.net.guard import check_url
from crawler.operations.crawl import CrawlSpec, resume
from crawler.operations.saved_topics import all_topics, find_topic
from crawler.seeding.seed_lists import Seed, parse_seed
from crawler.service.feature import Service
from crawler.service.rest import Body
from crawler.settings import TABLE, Settings

MAX_SEEDS = 10_000


def _most(setting: str) -> int:
    return int(TABLE[setting].metadata["le"])


class CrawlSpecBody(Body):
    """Options that are left out take the service's own settings."""

    topic: str = Field(max_length=200, description="A built-in or stored topic's name, or `any`.")
    seeds: list[str] = Field(
        [], max_length=MAX_SEEDS, description="URLs or hosts. They replace the topic's own."
    )
    max_pages: Annotated[int, Field(ge=1, le=_most("max_pages"))] | None = None
    max_site_pages: Annotated[int, Field(ge=1, le=_most("max_site_pages"))] | None = None
    delay: Annotated[float, Field(ge=0, le=_most("delay"))] | None = Field(
        None, description="Seconds between requests to one host: the service's own, or more."
    )
    seed_sites_only: bool = False


def spec_fields(service: Service, typed: Mapping[str, str]) -> dict[str, Any]:
    """What the fields of crawl_spec.html are drawn from."""
    return {"topics": all_topics(service.catalog), "settings": service.settings, "typed": typed}


def spec_from(service: Service, body: CrawlSpecBody) -> CrawlSpec:
    own = service.settings
    if body.delay is not None and body.delay < own.delay:
        raise InputError(f"The delay cannot be less than the service's own, {own.delay:g} s.")
    try:
        topic = find_topic(service.catalog, body.topic)
    except NotFoundError as error:
        raise InputError(str(error)) from None
    settings = replace(
        own,
        max_pages=body.max_pages or own.max_pages,
        max_site_pages=body.max_site_pages or own.max_site_pages,
        delay=body.delay or own.delay,
        seed_sites_only=body.seed_sites_only or own.seed_sites_only,
    )
    return CrawlSpec(topic, read_addresses(body.seeds, own), settings)


def read_addresses(texts: Iterable[str], settings: Settings) -> tuple[Seed, ...]:
    """Refuses at once an address that would never be fetched."""
    seeds = tuple(map(parse_seed, texts))
    try:
        for seed in seeds:
            check_url(seed.url, settings)
    except RefusedError as error:
        raise InputError(f"{error} Only the service's own settings can change that.") from None
    return seeds


def resume_for_caller(service: Service, crawl_id: int) -> None:
    """A crawl goes on with its own settings, which the command line may have made laxer."""
    with service.catalog.reading() as connection:
        crawl = crawls.get_crawl(connection, crawl_id)
    private = crawl.settings["allow_private"] and not service.settings.allow_private
    if private and crawl.state in crawls.UNFINISHED:
        raise RefusedError(
            "private-address",
            f"Crawl {crawl_id} may fetch from private addresses, and this service may not."
            " Continue it with the command that began it.",
        )
    resume(service.catalog, crawl_id, service.settings)
