"""The public Python API. Results are the rows that the command line prints with `--json`.

Imports are late, because every command imports this module.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from crawler.errors import FormscoutError
from crawler.settings import Settings

Row = dict[str, Any]


def read_forms(
    source: str | Path | None = None,
    *,
    html: str | bytes | None = None,
    url: str | None = None,
    topic: str | Path | None = None,
    **settings: Any,
) -> list[Row]:
    """Every form of a file or a URL (`source`), or of `html`. Nothing is stored.

    `url` is where a file or `html` came from. `topic` is tried beside the built-in topics: a topic
    file, or the name of a topic that is stored in the catalog.
    """
    from crawler.attributes.model import reading_row
    from crawler.operations.inspect import builder_for, inspect_page, inspect_source
    from crawler.operations.page_loader import PageLoader

    if (source is None) == (html is None):
        raise TypeError("read_forms() takes either a source or html=.")
    loaded = Settings.load(**settings)
    builder = builder_for(topic, loaded.db)
    with PageLoader(loaded, url) as loader:
        if html is None:
            readings = inspect_source(str(source), loader, builder).readings
        elif isinstance(html, str):
            page = loader.parse(html.encode(errors="replace"), encoding="utf-8")
            readings = inspect_page(page, builder)
        else:
            readings = inspect_page(loader.parse(html), builder)
    return [reading_row(reading) for reading in readings]


def crawl(
    topic: str | Path,
    seeds: str | Iterable[str] = (),
    *,
    seed_file: str | Path | None = None,
    fresh: bool = False,
    **settings: Any,
) -> Row:
    """Crawl a topic in a child process, wait for it, and give its summary.

    It raises `FormscoutError` if no page could be fetched. Calling it again continues an
    unfinished crawl.
    """
    from crawler.catalog.store import open_catalog
    from crawler.operations.children import spawn_crawl
    from crawler.operations.crawl import begin, read_spec
    from crawler.operations.crawl_status import crawl_status

    listed = [seeds] if isinstance(seeds, str) else seeds
    spec = read_spec(topic, listed, seed_file, Settings.load(**settings))
    with open_catalog(spec.settings.db, create=True) as catalog:
        crawl_id = begin(catalog, spec, fresh=fresh).crawl_id
        child = spawn_crawl(crawl_id, spec.settings)
        try:
            code = child.wait()
        except BaseException:
            child.terminate()
            child.wait()
            raise
        status = crawl_status(catalog, crawl_id)
    if code or status.state == "failed":
        raise FormscoutError(status.why_empty or f"Crawl {crawl_id} failed. {status.reason}")
    return status.row()


def search(
    words: str = "",
    *,
    topic: str | None = None,
    attributes: str | Iterable[str] = (),
    site: str | None = None,
    db: str | Path | None = None,
) -> Iterator[Row]:
    """The catalog's forms that match, best first, read as they are asked for."""
    from crawler.catalog.model import Query
    from crawler.catalog.store import open_catalog
    from crawler.exports.rows import form_row
    from crawler.operations.catalog import iter_forms

    wanted = (attributes,) if isinstance(attributes, str) else tuple(attributes)
    catalog = open_catalog(Settings.load(db=db).db)

    def rows() -> Iterator[Row]:
        with catalog:
            yield from map(form_row, iter_forms(catalog, Query(words, topic, wanted, site)))

    return rows()
