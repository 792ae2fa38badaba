import csv
import json
from pathlib import Path

import pytest

from crawler.catalog.model import Query
from crawler.catalog.store import open_catalog
from crawler.errors import InputError
from crawler.operations.export import Export
from tests.support.sightings import sighting, store


@pytest.fixture
def catalog(sqlite_url):
    with open_catalog(sqlite_url, create=True) as opened:
        yield opened


def test_no_cell_can_be_a_formula(catalog):
    cells = {
        "=1+1": "'=1+1",
        "\t+1": "' +1",
        " -1": "' -1",
        "@SUM(A1)": "'@SUM(A1)",
        "＝1": "'＝1",
        "a;=1": "a;'=1",
        "a\r\n=1\x1b": "a =1 ",
        'Bücher, "neu" - 1': 'Bücher, "neu" - 1',
    }
    store(catalog, *(sighting(f"f{n}", page_title=title) for n, title in enumerate(cells)))
    Export(catalog, Query(), "csv").save(Path("forms.csv"))
    assert Path("forms.csv").read_bytes().startswith(b"\xef\xbb\xbfid,site,title,")
    with Path("forms.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["title"] for row in csv.DictReader(file)] == list(cells.values())


def test_json_lines_are_one_to_a_form_and_cannot_steer_a_terminal(catalog):
    title = "é\x1b[2J\x9b\u2028\x85\u202e"
    store(catalog, sighting("author", page_title=title), sighting("make", topic="autos"))
    export = Export(catalog, Query(topic="books"))
    (line,) = "".join(export.text()).splitlines()
    assert line.isprintable()
    assert (json.loads(line)["title"], export.written) == (title, 1)


def test_an_export_is_the_catalog_as_it_stood_at_the_start(catalog):
    store(catalog, sighting("author"))
    lines = Export(catalog, Query()).text()
    next(lines)
    store(catalog, sighting("title"))
    assert list(lines) == []


def test_bad_requests_are_refused_before_anything_is_written(catalog):
    with pytest.raises(InputError, match="Choose from jsonl, csv"):
        Export(catalog, Query(), "xml")
    with pytest.raises(InputError, match="at most"):
        Export(catalog, Query("a" * 2000))
    with pytest.raises(InputError, match="the catalog itself"):
        Export(catalog, Query()).save(Path("catalog.db"))
