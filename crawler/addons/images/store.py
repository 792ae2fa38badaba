"""Storing images' descriptions, and finding them again."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import datetime
from hashlib import blake2b
from itertools import islice
from typing import Any

import sqlalchemy as sa

from crawler.addons.images.extract.model import Context, Image
from crawler.addons.images.tables import IMAGE_WORDS, images
from crawler.catalog.conditions import site_named
from crawler.catalog.schema import MAX_ID, now
from crawler.catalog.store import lock
from crawler.catalog.text_search import TextIndex
from crawler.errors import NotFoundError
from crawler.net.urls import site_of

_INDEX = TextIndex(IMAGE_WORDS)
_BATCH = 200
_LONGEST_TITLE = 300


@dataclass(frozen=True)
class StoredImage:
    id: int
    site: str
    page_url: str
    page_title: str
    last_seen: datetime
    image: Image


def store_image(connection: sa.Connection, image: Image, page_url: str, page_title: str) -> int:
    """A site has each image once, as the page that describes it best shows it."""
    site = site_of(page_url)
    key = blake2b(f"{site} {image.url}".encode(), digest_size=16).hexdigest()
    lock(connection, f"images of {site}")
    old = connection.execute(sa.select(images).where(images.c.key == key)).first()
    write = images.update().where(images.c.key == key) if old else images.insert().values(key=key)
    if old and old.page_url != page_url and _image(old).context.merit >= image.context.merit:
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
    _INDEX.write(connection, image_id, site, " ".join(image.keywords), image.context.text)
    return image_id


def get_image(connection: sa.Connection, image_id: int) -> StoredImage:
    chosen = sa.select(images).where(images.c.id == image_id)
    if 0 < image_id <= MAX_ID and (row := connection.execute(chosen).first()):
        return _stored(row)
    raise NotFoundError(f"There is no image {image_id}.")


def find_images(
    connection: sa.Connection, words: str = "", site: str = "", offset: int = 0
) -> Iterator[StoredImage]:
    """In flat memory: matches of keywords first or, with no words, the latest finds."""
    ids = _INDEX.find(connection, words, site) if words.strip() else _latest(connection, site)
    ids = islice(ids, offset, None)
    while batch := list(islice(ids, _BATCH)):
        rows = connection.execute(sa.select(images).where(images.c.id.in_(batch)))
        found = {row.id: _stored(row) for row in rows}
        yield from (found[each] for each in batch if each in found)


def _latest(connection: sa.Connection, site: str) -> Iterator[int]:
    chosen = sa.select(images.c.id).order_by(images.c.id.desc()).limit(10 * _BATCH)
    if name := site_named(site.strip()):
        chosen = chosen.where(images.c.site == name)
    ids = connection.scalars(chosen).all()
    while ids:
        yield from ids
        ids = connection.scalars(chosen.where(images.c.id < ids[-1])).all()


def _stored(row: Any) -> StoredImage:
    return StoredImage(row.id, row.site, row.page_url, row.page_title, row.last_seen, _image(row))


def _image(row: Any) -> Image:
    context = Context(row.alt, row.caption, row.link_text, row.nearby)
    return Image(row.position, row.url, row.width, row.height, context, tuple(row.keywords))
