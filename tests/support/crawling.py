"""Crawls in the test's own process, which spares each one the imports."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from crawler.catalog.store import open_catalog
from crawler.operations.crawl import begin, read_spec, run_crawl
from crawler.operations.crawl_status import CrawlStatus, crawl_status, site_statuses
from crawler.settings import Settings


@dataclass
class Crawled:
    status: CrawlStatus
    sites: dict
    found: list

    @property
    def errors(self):
        return {kind: trouble.number for kind, trouble in self.status.errors.items()}

    @property
    def form_pages(self):
        return sorted(form.sighting.reading.form.page_url for form in self.found)


@pytest.fixture
def crawl(sqlite_template):
    """`crawl("books", web.url, max_pages=5)`, into `formscout.db` unless `db` is given."""

    def run(topic, *seeds, fresh=False, **flags):
        settings = Settings.load(**({"delay": 0, "allow_private": True} | flags))
        found = []
        if "db" not in flags and not Path("formscout.db").exists():
            shutil.copy(sqlite_template, "formscout.db")
        with open_catalog(settings.db, create=True) as catalog:
            spec = read_spec(topic, seeds, None, settings)
            crawl_id = begin(catalog, spec, fresh=fresh).crawl_id
            run_crawl(catalog, crawl_id, settings, on_found=found.append)
            sites = {site.site: site for site in site_statuses(catalog, crawl_id, limit=1000)}
            return Crawled(crawl_status(catalog, crawl_id), sites, found)

    return run
