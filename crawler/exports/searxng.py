"""Entries for the `engines` list in SearXNG's settings.yml, on its `xpath` engine."""

from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote_plus

import yaml

from crawler.catalog.model import Entry
from crawler.exports.calls import InexpressibleError, expressed, printable, url_template
from crawler.exports.formats import LeftOut, PathsOf
from crawler.records.model import Paging, ResultPaths


def render(entries: Iterable[Entry], left_out: list[LeftOut], paths_of: PathsOf) -> Iterator[str]:
    heading = "engines:\n"
    for engine in expressed(entries, lambda entry: _engine(entry, paths_of(entry.id)), left_out):
        yield heading + yaml.safe_dump([engine], sort_keys=False, width=10_000)
        heading = ""
    if heading:
        yield "engines: []\n"
    for form in left_out:
        yield f"# {printable(str(form))}\n"


def _engine(entry: Entry, paths: ResultPaths | None) -> dict[str, Any]:
    url = url_template(entry, "{query}")
    if paths is None:
        raise InexpressibleError(
            f"Where its results stand is not known yet. Run `formscout probe --form {entry.id}`."
        )
    if paths.url is None:
        raise InexpressibleError("Its records have no links, and a SearXNG result needs one.")
    engine = {
        "name": f"{entry.site} {entry.id}".replace("_", "-"),  # SearXNG refuses an underscore
        "shortcut": f"fs{entry.id}",
        "engine": "xpath",
        "categories": entry.topic or "general",
        "search_url": url,
        # One record without a link or a title would make the engine fail for the whole page.
        "results_xpath": f"({paths.record})[{paths.url}][{paths.title}]",
        "url_xpath": paths.url,
        "title_xpath": paths.title,
        "content_xpath": paths.text,
        "enable_http": url.startswith("http:"),
        "about": {"website": entry.reading.form.page_url, "results": "HTML"},
    }
    return engine | _paged(url, paths.paging) if paths.paging else engine


def _paged(url: str, paging: Paging) -> dict[str, Any]:
    address, _, query = url.partition("?")
    name = f"{quote_plus(paging.parameter)}="
    pairs = [pair for pair in query.split("&") if pair and not pair.startswith(name)]
    return {
        "search_url": f"{address}?{'&'.join([*pairs, name + '{pageno}'])}",
        "paging": True,
        "first_page_num": paging.first,
        "page_size": paging.step,
    }
