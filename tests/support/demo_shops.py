"""The demo's book sites, crawled once for all the tests that call their forms."""

import shutil
from dataclasses import dataclass

import pytest

from crawler.catalog.model import Query
from crawler.catalog.store import open_catalog
from crawler.operations.catalog import iter_forms
from crawler.operations.crawl import begin, read_spec, run_crawl
from crawler.operations.demo import demo_web
from crawler.settings import Settings


@dataclass
class Shops:
    catalog: object
    settings: Settings

    def form(self, field_name):
        """The entry of the form that has such a field."""
        entries = list(iter_forms(self.catalog, Query()))
        return next(e for e in entries if field_name in (f.name for f in e.reading.form.fields))


@pytest.fixture(scope="session")
def _crawled_shops(tmp_path_factory):
    path = tmp_path_factory.mktemp("shops") / "shops.db"
    settings = Settings(db=str(path), delay=0, allow_private=True, max_site_pages=15)
    with demo_web() as directory:
        with pytest.MonkeyPatch.context() as patch, open_catalog(str(path), create=True) as catalog:
            patch.setenv("no_proxy", "*")
            spec = read_spec("books", [directory], None, settings)
            run_crawl(catalog, begin(catalog, spec).crawl_id, settings)
        yield path


@pytest.fixture
def shops(_crawled_shops, tmp_path):
    db = str(shutil.copy(_crawled_shops, tmp_path / "formscout.db"))
    with open_catalog(db) as catalog:
        yield Shops(catalog, Settings(db=db, delay=0, allow_private=True))
