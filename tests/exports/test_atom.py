import feedparser

from crawler.exports.atom import atom_feed
from crawler.operations.catalog import list_changes
from tests.support.sightings import sighting, store


def read(changes, base="http://scout.test"):
    feed = feedparser.parse(atom_feed(changes, f"{base}/changes.atom", f"{base}/forms/"))
    assert (feed.version, feed.bozo) == ("atom10", False)
    return feed


def test_a_feed_reader_gets_the_changes_newest_first_and_page_text_as_text(catalog):
    store(catalog, sighting("author"), sighting("author", "<b>&\x1b\uffff", crawl_id=2))
    store(catalog, sighting("make", page="http://cars.test/", topic="autos"))
    changes = list_changes(catalog, "books")
    changed, new = read(changes).entries
    assert (changed.title, new.title) == ("Form changed on books.test", "New form on books.test")
    assert changed.link == "http://scout.test/forms/1"
    assert changed.summary.endswith("changed: added <b>&\ufffd\ufffd")
    assert changed.summary_detail.type == "text/plain"
    assert changed.id != new.id == read(changes, "https://other.test").entries[1].id


def test_an_empty_feed_is_valid():
    assert read([]).entries == []
