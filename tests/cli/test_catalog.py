import csv
from pathlib import Path

import pytest

from crawler.catalog.store import open_catalog
from crawler.forms.model import Field
from tests.support.sightings import sighting, store


@pytest.fixture
def stocked():
    """The default catalog of the test's folder."""
    with open_catalog("formscout.db", create=True) as catalog:
        store(
            catalog,
            sighting("author", page_title="[red]Books\x1b[2J"),
            sighting(
                "author", Field("isbn", "text", "\x1b]0;ISBN"), crawl_id=2, trail=("http://a/",)
            ),
            sighting("make", page="http://cars.test/", topic="autos", robots_allowed=False),
        )


def test_search_and_export_give_the_same_rows(stocked, formscout):
    (row,) = formscout("search", "writer", "--attribute", "isbn", "--json").rows
    promised = {"id", "kind", "page_url", "topic", "request", "fields", "attributes", "last_seen"}
    assert promised <= row.keys()
    assert formscout("export", "--queryable").rows == [row]


def test_the_table_says_what_cannot_be_queried_and_how_to_get_more(stocked, formscout):
    run = formscout("search", "--limit", 1, "--offset", 0)
    assert "author, isbn" in run.out and "--offset 1" in run.err
    assert "no: robots.txt" in formscout("search", "--not-queryable").out


def test_an_empty_result_names_what_the_catalog_has(stocked, formscout):
    run = formscout("search", "--topic", "cars")
    assert run.out == "" and "The catalog's topics: autos, books" in run.err


def test_show_tells_the_whole_form_with_page_text_made_inert(stocked, formscout):
    out = formscout("show", 1).out
    assert "curl --location --globoff 'http://books.test/find?author=&isbn='" in out
    assert "changed: added isbn" in out and "\x1b" not in out
    assert "no form 9" in formscout("show", 9, code=2).err


def test_a_correction_shows_in_the_form(stocked, formscout):
    formscout("correct", 2, "wrong-topic", "--topic", "car-rentals")
    (row,) = formscout("show", 2, "--json").rows
    assert (row["topic"], row["correction"]["kind"]) == ("car-rentals", "wrong-topic")
    assert (row["obstacle"], [change["kind"] for change in row["history"]]) == (
        "robots.txt",
        ["new"],
    )


def test_a_files_name_chooses_the_format(stocked, formscout):
    assert "Wrote 2 forms" in formscout("export", "--output", "forms.CSV").err
    lines = Path("forms.CSV").read_text(encoding="utf-8-sig").splitlines()
    assert [row["attributes"] for row in csv.DictReader(lines)] == ["author, isbn", "make"]


def test_without_a_catalog_an_export_keeps_the_old_file(formscout):
    Path("forms.jsonl").write_text("old")
    assert "There is no catalog" in formscout("export", "-o", "forms.jsonl", code=2).err
    assert Path("forms.jsonl").read_text() == "old"
