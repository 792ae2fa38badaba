"""Fetching pages for readers, under the same rules as a crawl."""

from dataclasses import replace
from threading import Lock

from cachetools import TTLCache

from crawler.addons.contexts.analysis.content import Content, read_content
from crawler.addons.contexts.analysis.mining import MAX_URL
from crawler.catalog.store import Catalog
from crawler.errors import InputError
from crawler.net.urls import origin_of
from crawler.operations.page_loader import PageLoader
from crawler.seeding.seed_lists import Seed, parse_seed
from crawler.settings import Settings

_KEPT_PAGES = 32
_KEPT_SECONDS = 300


def web_address(text: str) -> str:
    """As a profile stores it: resolved, and with no password."""
    url = parse_seed(text).url
    if len(url) > MAX_URL:
        raise InputError(f"An address can be at most {MAX_URL:,} characters long.")
    return f"{origin_of(url)}/{url.split('/', 3)[3]}"


class ReaderFetcher:
    """Fetches for all of a service's readers. No cookie outlives the fetch of one page."""

    def __init__(self, catalog: Catalog, settings: Settings) -> None:
        self.catalog = catalog
        self._settings = replace(settings, browser=False)
        # Cached per reader, or a quick answer would tell one what another has been reading.
        self._kept: TTLCache[tuple[int, str], Content] = TTLCache(_KEPT_PAGES, _KEPT_SECONDS)
        self._lock = Lock()

    def page(self, reader_id: int, address: str) -> Content:
        """Cached for some minutes, so that rating or bookmarking it fetches nothing."""
        url = web_address(address)
        with self._lock:
            if content := self._kept.get((reader_id, url)):
                return content
        content = self.fetch(Seed(url, parse_seed(address).fallback_url))
        with self._lock:
            self._kept[reader_id, url] = self._kept[reader_id, content.page.url] = content
        return content

    def fetch(self, seed: Seed) -> Content:
        with PageLoader(self._settings) as loader:
            page = loader.load_address(seed)
        return read_content(replace(page, url=web_address(page.url)))
