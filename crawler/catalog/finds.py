"""Which forms a crawl kept, and after how many fetches."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from crawler.catalog.store import insert
from crawler.catalog.tables.crawls import crawl_finds
from crawler.catalog.tables.forms import forms


@dataclass(frozen=True)
class Find:
    form_id: int
    is_new: bool  # to the catalog
    at_page: int


def add_find(
    connection: Connection, crawl_id: int, site_id: int, fingerprint: str, find: Find
) -> None:
    row = {"crawl_id": crawl_id, "site_id": site_id, "fingerprint": fingerprint, **vars(find)}
    connection.execute(insert(connection, crawl_finds).on_conflict_do_nothing(), row)


def fingerprints_found(connection: Connection, site_id: int) -> set[str]:
    query = select(crawl_finds.c.fingerprint).where(crawl_finds.c.site_id == site_id)
    return set(connection.scalars(query))


def finds_of(connection: Connection, crawl_id: int) -> list[Find]:
    """Each form once, in the order of finding."""
    found = crawl_finds.c
    query = select(found.form_id, found.is_new, found.at_page).where(found.crawl_id == crawl_id)
    finds: dict[int, Find] = {}
    for row in connection.execute(query.order_by(found.at_page, found.is_new.desc())):
        finds.setdefault(row.form_id, Find(*row))
    return list(finds.values())


def form_ids_on(connection: Connection, site: str, page_url: str) -> dict[str, int]:
    """The live forms of a page, by fingerprint."""
    on_page = (forms.c.site == site, forms.c.page_url == page_url, forms.c.status == "live")
    query = select(forms.c.fingerprint, forms.c.id).where(*on_page)
    return dict(connection.execute(query).all())
