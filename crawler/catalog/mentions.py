"""Which sites link to which, in what words: the evidence that sites are ranked by."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import Connection, bindparam, func, select, text

from crawler.catalog.schema import Text
from crawler.catalog.sites import batches
from crawler.catalog.tables.crawls import crawl_sites, site_mentions
from crawler.ranking.model import Mention

SEARCH_ENGINE = 0  # in place of the linking site's id

_MAX_MENTIONS = 30  # read for ranking one site
_STORED = ("url", "text", "around", "nofollow", "by_deep_site")

# Both statements run at almost every checkpoint, so they are built once.
_ADD = text(
    f"INSERT INTO site_mentions (site_id, by_site_id, {', '.join(_STORED)})"
    f" VALUES (:site_id, :by_site_id, :{', :'.join(_STORED)})"
    " ON CONFLICT (site_id, by_site_id) DO UPDATE"
    f" SET {', '.join(f'{name} = excluded.{name}' for name in _STORED)}"
    " WHERE site_mentions.nofollow OR excluded.by_deep_site"
).bindparams(*(bindparam(name, type_=Text) for name in ("url", "text", "around")))

_to, _by, _link = crawl_sites.c, crawl_sites.alias("linking"), site_mentions.c
_OF_WAITING = (
    select(_link.site_id, _to.site, *(_link[name] for name in _STORED), _by.c.forms, _by.c.on_topic)
    .join_from(site_mentions, crawl_sites, _link.site_id == _to.id)
    .outerjoin(_by, _by.c.id == _link.by_site_id)
    .where(_link.site_id.in_(bindparam("ids", expanding=True)))
    .where(_to.state == "waiting", _to.origin.in_(["link", "search"]))
    .order_by(_link.nofollow, func.coalesce(_by.c.forms, 0).desc(), _link.by_site_id)
)


def add_mentions(connection: Connection, by_site_id: int, mentions: Mapping[int, Mention]) -> None:
    """A link that may be followed replaces the same site's nofollow link."""
    rows = [
        {"site_id": site_id, "by_site_id": by_site_id} | {k: getattr(mention, k) for k in _STORED}
        for site_id, mention in mentions.items()
    ]
    if rows:
        connection.execute(_ADD, rows)


def sites_mentioned_by(connection: Connection, site_id: int) -> list[int]:
    return list(connection.scalars(select(_link.site_id).where(_link.by_site_id == site_id)))


def mentions_of(
    connection: Connection, site_ids: Collection[int]
) -> dict[tuple[int, str], list[Mention]]:
    """The mentions of those sites that are still waiting to be visited, by id and name."""
    found: dict[tuple[int, str], list[Mention]] = defaultdict(list)
    for batch in batches(site_ids):
        for row in connection.execute(_OF_WAITING, {"ids": batch}):
            if len(mentions := found[row.site_id, row.site]) < _MAX_MENTIONS:
                flags = (row.nofollow, row.by_deep_site or bool(row.forms), bool(row.on_topic))
                mentions.append(Mention(row.url, row.text, row.around, *flags))
    return found
