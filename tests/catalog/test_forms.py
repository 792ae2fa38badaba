from crawler.catalog.entries import get_entry
from tests.support.sightings import sighting, store


def test_a_stored_form_comes_back_as_it_was_read(catalog):
    seen = sighting("author", "title", trail=("http://books.test/",), page_title="Find a book")
    assert store(catalog, seen, seen) == [1, 1]
    with catalog.reading() as connection:
        entry = get_entry(connection, 1)
    assert (entry.reading, entry.trail, entry.title) == (seen.reading, seen.trail, "Find a book")
    assert store(catalog, sighting("author", "title", "isbn", crawl_id=2)) == [1]
