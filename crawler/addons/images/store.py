"""Storing images' descriptions, and finding them again."""

from collections.abc import Iterable
from dataclasses import asdict
from hashlib import blake2b
from typing import Any

import sqlalchemy as sa
from pydantic import Field

from crawler.addons.images.extract.model import Image, ImageContext
from crawler.addons.images.extract.reader import best_of_each, may_be_indexed
from crawler.addons.images.tables import IMAGE_WORDS, images
from crawler.catalog.listing import JsonRow, Listing, TextIndex
from crawler.catalog.schema import now
from crawler.catalog.store import Catalog, lock
from crawler.errors import InputError, RefusedError
from crawler.net.urls import site_of
from crawler.pages.page import Page
from crawler.rows import Row, Time

_LONGEST_TITLE = 300
_CSV_COLUMNS = (
    *("id", "site", "url", "page_url", "page_title", "width", "height", "keywords"),
    *("alt", "caption", "link_text", "nearby", "last_seen"),
)


class ImageRow(Row):
    id: int
    site: str
    page_url: str
    page_title: str
    index: int = Field(description="Its place among the page's `img` elements, from 0.")
    url: str
    width: int | None
    height: int | None
    context: str = Field(description="The four texts below, joined, without repeats.")
    keywords: list[str]
    alt: str
    caption: str
    link_text: str
    nearby: str
    last_seen: Time


def _image_row(row: Any) -> JsonRow:
    return ImageRow(**row._mapping, index=row.position, context=_context(row).text).row()


IMAGES = Listing("image", images, TextIndex(IMAGE_WORDS), ("id",), _image_row, _CSV_COLUMNS)


def keep_images(catalog: Catalog, page: Page, found: Iterable[Image]) -> list[JsonRow]:
    if site_of(page.url).endswith(".invalid"):
        raise InputError("A file's images are stored only with its address. Give --url.")
    if not may_be_indexed(page):
        raise RefusedError("noindex", f"{page.url} asks that its images are not indexed.")
    with catalog.writing() as connection:
        ids = [store_image(connection, each, page.url, page.title) for each in best_of_each(found)]
    return [IMAGES.get(catalog, each) for each in ids]


def store_image(connection: sa.Connection, image: Image, page_url: str, page_title: str) -> int:
    """A site has each image once, as the page that describes it best shows it."""
    site = site_of(page_url)
    key = blake2b(f"{site} {image.url}".encode(), digest_size=16).hexdigest()
    lock(connection, f"images of {site}")
    old = connection.execute(sa.select(images).where(images.c.key == key)).first()
    write = images.update().where(images.c.key == key) if old else images.insert().values(key=key)
    if old and old.page_url != page_url and _context(old).merit >= image.context.merit:
        connection.execute(write.values(last_seen=now()))
        return int(old.id)
    values = asdict(image.context) | {
        "site": site,
        "url": image.url,
        "page_url": page_url,
        "page_title": page_title[:_LONGEST_TITLE],
        "position": image.index,
        "width": image.width,
        "height": image.height,
        "keywords": list(image.keywords),
        "last_seen": now(),
    }
    image_id = int(connection.execute(write.values(values).returning(images.c.id)).scalar_one())
    IMAGES.index.write(connection, image_id, site, " ".join(image.keywords), image.context.text)
    return image_id


def _context(row: Any) -> ImageContext:
    return ImageContext(row.alt, row.caption, row.link_text, row.nearby)
