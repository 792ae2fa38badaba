"""Bookmark files as real browsers write them, imported by a reader and read as seeds."""

import pytest

from crawler.seeding.seed_lists import read_seed_file

MARKS = [
    ("Reading", 'Bücher & <more> "quoted"', "http://books.test/?a=1&b=2"),
    ("Reading", "The manual", "https://docs.test/manual"),
    ("Reading", "Its index", "https://docs.test/manual#index"),
    ("Карты", "A route", "https://maps.test/#/route/K%C3%B6ln"),
    ("Карты", "Another route", "https://maps.test/#/route/Bonn"),
]
LEFT_OUT = [
    ("Tools", "A bookmarklet", "javascript:void(0)"),
    ("Tools", "The manual again", "https://docs.test/manual"),
]


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_every_web_address_comes_in_with_its_title_and_folder(request, service, join, browser):
    for path in request.getfixturevalue(f"{browser}_exports")(MARKS + LEFT_OUT):
        reader = join(service, f"reader{path.suffix}")
        reply = reader.post("/read/bookmarks/import", files={"file": path.read_bytes()})
        assert "5 bookmarks imported" in reply.text and "Left out 1 repeat" in reply.text
        kept = reader.get("/read/profile.json").json()["bookmarks"]
        found = {
            (mark["category"].rpartition(" / ")[2], mark["title"], mark["url"]) for mark in kept
        }
        assert found == set(MARKS)
        seeds = [seed.url for seed in read_seed_file(path)]
        assert seeds == [MARKS[0][2], "https://docs.test/manual", "https://maps.test/"]
