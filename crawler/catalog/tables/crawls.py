"""Crawls, their frontier, and users' topics."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, ForeignKey, Index, Integer, Table
from sqlalchemy.types import Enum

from crawler.catalog.model import Admission
from crawler.catalog.schema import Id, Moment, Text, metadata

_ADMISSION = Enum(Admission, native_enum=False, length=16)

crawls = Table(
    "crawls",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("topic", Text, nullable=False),
    Column("topic_text", Text, nullable=False),  # workers have no copy of the topic's file
    Column("settings", JSON, nullable=False),
    Column("seed_sites", JSON, nullable=False),
    Column("queued", Boolean, nullable=False),
    Column("state", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("started_at", Moment, nullable=False),
    Column("updated_at", Moment, nullable=False),
    Column("pages", BigInteger, nullable=False),
    Column("granted", BigInteger, nullable=False),  # pages fetched, or promised to visits
    Column("searches", JSON, nullable=False),  # the queries that search engines were asked
    Column("agreed_attributes", JSON, nullable=False),  # beyond the topic's own
)

crawl_errors = Table(
    "crawl_errors",
    metadata,
    Column("crawl_id", ForeignKey("crawls.id"), primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("number", BigInteger, nullable=False),
    Column("example", Text, nullable=False),
)

crawl_sites = Table(
    "crawl_sites",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("crawl_id", ForeignKey("crawls.id"), nullable=False),
    Column("site", Text, nullable=False),
    Column("domain", Text, nullable=False),
    Column("origin", Text, nullable=False),  # seed, known, link or search
    Column("urls", JSON, nullable=False),  # its seeds, or the page that was linked to
    Column("fallback_url", Text),
    Column("via", Text, nullable=False),  # the page that first named it
    Column("state", Text, nullable=False),
    Column("score", Float, nullable=False),
    Column("why", Text, nullable=False),  # the score, in words
    Column("admission", _ADMISSION, nullable=False, server_default="UNJUDGED"),
    Column("on_topic", Boolean),
    Column("note", Text, nullable=False),  # the classifier's verdict, or why the visit ended
    Column("terms", JSON, nullable=False),
    Column("present", JSON, nullable=False),
    Column("not_before", Float, nullable=False),
    Column("pages", Integer, nullable=False),
    Column("answered", Integer, nullable=False),
    Column("granted", Integer, nullable=False),
    Column("forms_read", Integer, nullable=False),
    Column("searchable", Integer, nullable=False),
    Column("forms", Integer, nullable=False),
    Column("errors", JSON, nullable=False, server_default="{}"),
    Index("ix_crawl_sites_site", "crawl_id", "site", unique=True),
    Index("ix_crawl_sites_domain", "crawl_id", "domain"),
)
Index(
    "ix_crawl_sites_rank",
    crawl_sites.c.crawl_id,
    crawl_sites.c.state,
    crawl_sites.c.score.desc(),
    crawl_sites.c.id,
)

site_mentions = Table(
    "site_mentions",
    metadata,
    Column("site_id", ForeignKey("crawl_sites.id"), primary_key=True),
    Column("by_site_id", Integer, primary_key=True),  # 0 for a search engine
    Column("url", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("around", Text, nullable=False),
    Column("nofollow", Boolean, nullable=False),
    Column("by_deep_site", Boolean, nullable=False),  # even if that site gives no form
    Index("ix_site_mentions_by", "by_site_id"),
)

leads = Table(
    "leads",
    metadata,
    Column("site_id", Integer, primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("position", Integer, nullable=False),  # the order of finding
    Column("lead", Text, nullable=False),  # a JSON array, as is `outcome`
    Column("turn", Integer),  # the order of fetching; null while it waits
    Column("outcome", Text),
    Column("status", Integer),
    Column("signature", BigInteger),
    sqlite_with_rowid=False,
)

crawl_finds = Table(
    "crawl_finds",
    metadata,
    Column("site_id", ForeignKey("crawl_sites.id"), primary_key=True),
    Column("fingerprint", Text, primary_key=True),
    Column("crawl_id", ForeignKey("crawls.id"), nullable=False, index=True),
    Column("form_id", Id, nullable=False),
    Column("is_new", Boolean, nullable=False),
    Column("at_page", BigInteger, nullable=False),
)

ranker_states = Table(
    "lessons",
    metadata,
    Column("topic", Text, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("states", JSON, nullable=False),
)
topics = Table(
    "topics",
    metadata,
    Column("name", Text, primary_key=True),
    Column("text", Text, nullable=False),  # as in a topic file
)
