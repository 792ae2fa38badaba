"""What a caller may ask of a crawl: a known topic, web addresses, a budget and what to read."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from crawler.attributes.topics import topic_from_text
from crawler.catalog import crawls, sites
from crawler.errors import InputError, NotFoundError, RefusedError
from crawler.net.browser import find_chromium
from crawler.net.guard import check_url
from crawler.operations.crawl import CrawlSpec, resume
from crawler.operations.saved_topics import all_topics, find_topic
from crawler.seeding.seed_lists import Seed, parse_seed
from crawler.service.feature import Service
from crawler.service.rest import Body
from crawler.settings import TABLE, Settings
from crawler.spiders.lifecycle import settings_of

MAX_SEEDS = 10_000

_NUMBERS = ("max_pages", "max_site_pages", "delay")
_SWITCHES = ("seed_sites_only", "browser", "posts", "images", "contexts")


def _most(setting: str) -> int:
    return int(TABLE[setting].metadata["le"])


def _about(setting: str) -> str:
    return str(TABLE[setting].metadata["description"])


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
    browser: bool = Field(False, description=_about("browser"))
    posts: bool = Field(False, description=_about("posts"))
    images: bool = Field(False, description=_about("images"))
    contexts: bool = Field(False, description=_about("contexts"))


def spec_fields(service: Service, typed: Mapping[str, str]) -> dict[str, Any]:
    """What the fields of crawl_spec.html are drawn from."""
    topics = [topic.name for topic in all_topics(service.catalog)]
    return {"topics": topics, "settings": service.settings, "typed": typed}


def typed_for(service: Service, topic: str, seeds: Iterable[Seed], own: Settings) -> dict[str, str]:
    """What to type into those fields to ask for the same crawl, as far as the service allows."""
    usual = service.settings
    own = replace(own, delay=max(own.delay, usual.delay))
    differing = (n for n in (*_NUMBERS, *_SWITCHES) if getattr(own, n) != getattr(usual, n))
    typed = {name: str(value) for name in differing if (value := getattr(own, name))}
    # A seed that was typed with no scheme falls back to http.
    lines = (seed.url.partition("://")[2] if seed.fallback_url else seed.url for seed in seeds)
    return typed | {"topic": topic, "seeds": "\n".join(lines)}


def spec_from(service: Service, body: CrawlSpecBody, old: CrawlSpec | None = None) -> CrawlSpec:
    """`old` is a spec to edit. It keeps what a caller cannot say, such as a topic from a file."""
    own = service.settings
    if body.delay is not None and body.delay < own.delay:
        raise InputError(f"The delay cannot be less than the service's own, {own.delay:g} s.")
    try:
        kept = old.topic if old and old.topic.name == body.topic else None
        topic = kept or find_topic(service.catalog, body.topic)
    except NotFoundError as error:
        raise InputError(str(error)) from None
    asked = {name: getattr(body, name) or getattr(own, name) for name in (*_NUMBERS, *_SWITCHES)}
    settings = replace(old.settings if old else own, **asked)
    if settings.allow_private and not own.allow_private:
        raise RefusedError(
            "private-address",
            "It may fetch from private addresses, and this service may not. So it can be paused"
            " or removed here, but not edited.",
        )
    if settings.browser:
        find_chromium(settings)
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


def typed_again(service: Service, crawl_id: int) -> dict[str, str]:
    """The fields of a crawl that is like an earlier one."""
    with service.catalog.reading() as connection:
        crawl = crawls.get_crawl(connection, crawl_id)
        given = set(crawl.seed_sites)
        seeded = [s for s in sites.seed_sites(connection, crawl.id, MAX_SEEDS) if s.site in given]
    seeds = [
        Seed(url, site.fallback_url if url == site.urls[0] else None)
        for site in seeded
        for url in site.urls
    ]
    if {seed.url for seed in seeds} == set(topic_from_text(crawl.topic_text).seeds):
        seeds = []
    return typed_for(service, crawl.topic, seeds, settings_of(crawl, service.settings))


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
