"""Keeping images in the catalog, and looking at them."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from crawler.addons.images import store as images
from crawler.addons.images.extract.model import Image
from crawler.addons.images.extract.reader import best_of_each, may_be_indexed
from crawler.addons.images.loading import image_row
from crawler.addons.images.store import StoredImage
from crawler.catalog.conditions import read_words
from crawler.catalog.store import Catalog
from crawler.errors import InputError
from crawler.exports.formats import Format
from crawler.exports.rows import timestamp
from crawler.exports.tabular import render_rows
from crawler.net.messages import RefusedError
from crawler.net.urls import site_of
from crawler.pages.page import Page

_COLUMNS = (
    *("id", "site", "url", "page_url", "page_title", "width", "height", "keywords"),
    *("alt", "caption", "link_text", "nearby", "last_seen"),
)


def keep_images(catalog: Catalog, page: Page, found: Iterable[Image]) -> list[StoredImage]:
    if site_of(page.url).endswith(".invalid"):
        raise InputError("A file's images are stored only with its address. Give --url.")
    if not may_be_indexed(page):
        raise RefusedError("noindex", f"{page.url} asks that its images are not indexed.")
    with catalog.writing() as connection:
        ids = [images.store_image(connection, i, page.url, page.title) for i in best_of_each(found)]
        return [images.get_image(connection, each) for each in ids]


def search_images(
    catalog: Catalog, words: str = "", site: str = "", limit: int = 20, offset: int = 0
) -> list[StoredImage]:
    """Matches of keywords first or, with no words, the latest finds."""
    with closing(_matches(catalog, words, site, offset)) as found:
        return list(islice(found, limit))


def export_images(catalog: Catalog, chosen: Format, words: str, site: str) -> Iterator[str]:
    read_words(words)  # a bad query is refused now, before a download has begun
    return render_rows(chosen, _COLUMNS, map(stored_image_row, _matches(catalog, words, site)))


def get_image(catalog: Catalog, image_id: int) -> StoredImage:
    with catalog.reading() as connection:
        return images.get_image(connection, image_id)


def stored_image_row(stored: StoredImage) -> dict[str, Any]:
    return {
        "id": stored.id,
        "site": stored.site,
        "page_url": stored.page_url,
        "page_title": stored.page_title,
        **image_row(stored.image),
        "last_seen": timestamp(stored.last_seen),
    }


def _matches(
    catalog: Catalog, words: str, site: str, offset: int = 0
) -> Generator[StoredImage, None, None]:
    with catalog.reading() as connection:
        yield from images.find_images(connection, words, site, offset)
