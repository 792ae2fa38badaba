"""Content images: their addresses and descriptions, never the images themselves."""

import sqlalchemy as sa

from crawler.catalog.schema import Id, Moment, Text, metadata

images = sa.Table(
    "images",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("key", Text, nullable=False, unique=True),  # a digest of the site and the address
    sa.Column("site", Text, nullable=False),  # of the page, wherever the image is served from
    sa.Column("url", Text, nullable=False),
    sa.Column("page_url", Text, nullable=False),
    sa.Column("page_title", Text, nullable=False),
    sa.Column("position", sa.Integer, nullable=False),
    sa.Column("width", sa.Integer),
    sa.Column("height", sa.Integer),
    sa.Column("alt", Text, nullable=False),
    sa.Column("caption", Text, nullable=False),
    sa.Column("link_text", Text, nullable=False),
    sa.Column("nearby", Text, nullable=False),
    sa.Column("keywords", sa.JSON, nullable=False),
    sa.Column("last_seen", Moment, nullable=False),
    sa.Index(None, "site", "id"),
    sqlite_autoincrement=True,
)

IMAGE_WORDS = "image_words"  # the full-text index, which only its migration spells out
