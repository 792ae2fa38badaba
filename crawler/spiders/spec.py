"""What a user asks a crawl to do, read and checked before anything is stored."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from crawler.attributes.topics import Topic
from crawler.catalog.topics import read_topic
from crawler.net.guard import check_url, proxy_for
from crawler.net.messages import RefusedError
from crawler.seeding.seed_lists import Seed, parse_seed, read_seed_file
from crawler.settings import Settings


@dataclass(frozen=True)
class CrawlSpec:
    topic: Topic
    seeds: tuple[Seed, ...]  # none: the topic's own
    settings: Settings


def read_spec(
    topic: str | Path, seeds: Iterable[str], seed_file: str | Path | None, settings: Settings
) -> CrawlSpec:
    """`topic` is a name or a file, so it must come from the operator."""
    found = read_topic(topic, settings.db)
    for url in ("http://example.org/", "https://example.org/"):
        with suppress(RefusedError):  # a malformed proxy or host list raises InputError here
            proxy_for(url)
            check_url(url, settings)
    if settings.browser:
        from crawler.net.browser import find_chromium

        find_chromium(settings)
    listed = read_seed_file(seed_file) if seed_file else []
    return CrawlSpec(found, (*map(parse_seed, seeds), *listed), settings)
