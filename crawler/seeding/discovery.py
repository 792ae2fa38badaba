"""Finding sites through the search engines that the operator has set up."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from crawler.attributes.topics import Topic
from crawler.errors import RefusedError
from crawler.net.client import Client
from crawler.net.guard import check_url
from crawler.net.urls import resolve, site_of
from crawler.pages.text import squeeze
from crawler.seeding.engines.base import Engine, EngineError, OutOfRequests, SearchHit
from crawler.seeding.engines.brave import Brave
from crawler.seeding.engines.searxng import SearXNG
from crawler.seeding.engines.wikipedia import Wikipedia
from crawler.seeding.queries import EngineQuery, plan_queries
from crawler.settings import Settings

PAGES_A_QUERY = 3
_LONGEST_TEXT = 300


@dataclass(frozen=True)
class Discovery:
    found: tuple[SearchHit, ...] = ()  # each URL once, in the order found
    asked: tuple[str, ...] = ()  # the queries answered in this round, each with its engine's name
    warnings: tuple[str, ...] = ()


def has_engines(settings: Settings) -> bool:
    return bool(_engines(settings))


def discover(
    topic: Topic,
    settings: Settings,
    *,
    deep_site_terms: Iterable[str] = (),
    deep_sites: Iterable[str] = (),
    asked: Iterable[str] = (),
) -> Discovery:
    """One round of queries, leaving out those `asked` in earlier rounds.

    `deep_sites` are hosts or URLs, the best first. An engine that fails gives a warning.
    """
    queries = plan_queries(topic, deep_site_terms, deep_sites)
    progress = _Round(settings, frozenset(asked))
    # The operator chose these addresses, so they may be private. Nobody chose a redirect's.
    trusted = replace(settings, allow_private=True, allow_hosts=(), deny_hosts=(), max_redirects=0)
    for engine in _engines(settings):
        progress.ask(engine(Client(trusted, obey_robots=False)), queries)
    return Discovery(
        tuple(progress.found.values()), tuple(progress.asked), tuple(progress.warnings)
    )


def _engines(settings: Settings) -> list[type[Engine]]:
    set_up: dict[type[Engine], str] = {
        SearXNG: settings.searxng_url,
        Brave: settings.brave_key,
        Wikipedia: settings.wikipedia_url,
    }
    return [engine for engine, setting in set_up.items() if setting]


class _Round:
    def __init__(self, settings: Settings, asked_before: Container[str]) -> None:
        self.found: dict[str, SearchHit] = {}
        self.asked: list[str] = []
        self.warnings: list[str] = []
        self._settings = settings
        self._asked_before = asked_before
        self._sites: set[str] = set()

    def ask(self, engine: Engine, queries: Iterable[EngineQuery]) -> None:
        try:
            for query in queries:
                if (label := f"{engine.name}: {query}") not in self._asked_before:
                    self._run(engine, query, label)
        except OutOfRequests:
            pass
        except EngineError as error:
            self.warnings.append(f"{engine.name}: {error}")

    def _run(self, engine: Engine, query: EngineQuery, label: str) -> None:
        search = engine.reverse_search if query.reverse else engine.search
        pages = islice(search(query.words), PAGES_A_QUERY)
        page = next(pages, None)
        self.asked.append(label)
        while page is not None:
            known = len(self._sites)
            for found in self._usable(page, query):
                self.found.setdefault(found.url, found)
                self._sites.add(site_of(found.url))
            if page and len(self._sites) == known:
                return  # the next request is better spent on another query
            page = next(pages, None)

    def _usable(self, page: list[SearchHit], query: EngineQuery) -> Iterator[SearchHit]:
        for found in page:
            url = resolve(found.url) or ""
            try:
                check_url(url, self._settings)
            except RefusedError:
                continue
            if not (query.reverse and f".{site_of(url)}".endswith(f".{query.words}")):
                title, snippet = (squeeze(t)[:_LONGEST_TEXT] for t in (found.title, found.snippet))
                yield SearchHit(url, title, snippet)
