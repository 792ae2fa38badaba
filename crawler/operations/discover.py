"""Ask search engines for a topic's seed sites."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from crawler.catalog.topics import read_topic
from crawler.errors import FormscoutError, InputError
from crawler.net.urls import site_of
from crawler.seeding.discovery import Discovery, discover, has_engines
from crawler.seeding.engines.base import SearchHit
from crawler.seeding.seed_lists import parse_seed
from crawler.settings import Settings, variable


def discover_seeds(topic_name: str, settings: Settings, like: Sequence[str] = ()) -> Discovery:
    """One page of each site found, the sites found most often first.

    Reverse search starts from the sites in `like`, or else from the topic's own seeds.
    """
    topic = read_topic(topic_name, settings.db)
    deep_sites = [parse_seed(site).url for site in like] or topic.seeds
    if not has_engines(settings):
        raise InputError(
            f"No search engine is set up. Set {variable('searxng_url')} to your SearXNG instance, "
            f"{variable('brave_key')} to a Brave Search key, or {variable('wikipedia_url')} to "
            "https://en.wikipedia.org."
        )
    discovery = discover(topic, settings, deep_sites=deep_sites)
    if not discovery.asked:
        raise FormscoutError("\n".join(["No search engine answered.", *discovery.warnings]))
    first: dict[str, SearchHit] = {}
    for found in discovery.found:
        first.setdefault(site_of(found.url), found)
    times = Counter(site_of(found.url) for found in discovery.found)
    return replace(discovery, found=tuple(first[site] for site, _ in times.most_common()))
