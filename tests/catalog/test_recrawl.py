from crawler.catalog.model import FieldChanges, Query
from crawler.catalog.recrawl import KnownPage, confirm_page, known_pages, known_sites, mark_missing
from crawler.operations.catalog import form_history, get_form, list_changes, search_forms
from tests.support.sightings import sighting, store

PAGE = "http://books.test/search"
HOME = "http://books.test/"


def fingerprints(*sightings):
    return frozenset(seen.reading.form.fingerprint for seen in sightings)


def missing(catalog, page, *present):
    with catalog.writing() as connection:
        return mark_missing(connection, page, fingerprints(*present), crawl_id=2)


def known(catalog, *arguments):
    with catalog.reading() as connection:
        return known_pages(connection, *arguments)


def test_known_pages_are_those_of_a_topics_live_forms(catalog):
    both = [sighting(name, etag='"1"', trail=(HOME,)) for name in ("author", "isbn")]
    store(catalog, *both, sighting("year", page=HOME + "old"))
    store(catalog, sighting("make", page="http://cars.test/", topic="any"))
    missing(catalog, HOME + "old")
    page = KnownPage("books.test", PAGE, '"1"', None, fingerprints(*both), (HOME,))
    assert known(catalog, "books") == known(catalog, "books", "books.test") == [page]
    assert known(catalog, "books", "cars.test") == []
    assert [page.site for page in known(catalog, "any")] == ["cars.test"]


def test_forms_from_different_versions_of_a_page_give_no_validators(catalog):
    store(catalog, sighting("author", etag='"1"'), sighting("year", etag='"2"', crawl_id=2))
    assert known(catalog, "books")[0].etag is None


def test_a_304_renews_a_pages_forms_and_puts_its_site_last(catalog):
    store(catalog, sighting("author"), sighting("author", page="http://other.test/"))
    before = get_form(catalog, 1).last_seen
    with catalog.writing() as connection:
        assert confirm_page(connection, PAGE, crawl_id=2) == 1
        sites = known_sites(connection, "books")
    assert sites == [("other.test", "http://other.test/"), ("books.test", PAGE)]
    assert get_form(catalog, 1).last_seen > before
    assert len(form_history(catalog, 1)) == 1


def test_a_form_goes_and_comes_back(catalog):
    stays = sighting("year")
    store(catalog, sighting("author", "title"), stays)
    assert [missing(catalog, PAGE, stays), missing(catalog, PAGE, stays)] == [1, 0]
    assert (get_form(catalog, 1).status, get_form(catalog, 1).obstacle) == ("gone", "gone")
    found = search_forms(catalog, Query("author"))
    assert (found.total, found.facets["status"]) == (0, {"gone": 1})

    assert store(catalog, sighting("author", "title", "isbn", page=HOME, crawl_id=3)) == [1]
    history = form_history(catalog, 1)
    assert [change.kind for change in history] == ["new", "gone", "back"]
    assert history[-1].fields == FieldChanges(added=("isbn",))
    assert search_forms(catalog, Query("author")).total == 1


def test_a_form_seen_on_another_page_in_the_same_crawl_has_moved(catalog):
    store(catalog, sighting("q"), sighting("q", page=HOME, crawl_id=2))
    assert missing(catalog, PAGE) == 0
    assert [page.url for page in known(catalog, "books")] == [HOME]


def test_a_form_that_moved_and_changed_keeps_its_id(catalog):
    store(catalog, sighting("author", "title"))
    assert store(catalog, sighting("author", "title", "isbn", page=HOME, crawl_id=2)) == [2]
    assert missing(catalog, PAGE) == 0
    (entry,) = search_forms(catalog, Query("isbn", status="all")).entries
    assert (entry.id, entry.reading.form.page_url) == (1, HOME)
    assert get_form(catalog, 2) == entry
    assert [(change.form_id, change.kind) for change in list_changes(catalog)] == [
        (1, "changed"),
        (1, "new"),
    ]


def test_a_missing_form_is_not_merged_with_one_that_stood_beside_it(catalog):
    store(catalog, sighting("author", "title"), sighting("author", "title", "isbn", page=HOME))
    assert missing(catalog, PAGE) == 1
    assert [get_form(catalog, n).status for n in (1, 2)] == ["gone", "live"]


def test_a_token_that_comes_round_again_makes_no_second_form(catalog):
    first, second = "/Zk3x9Qa1/find", "/p0LmW7ty/find"
    again = [sighting("q", action=second, crawl_id=2), sighting("q", action=first, crawl_id=2)]
    assert store(catalog, sighting("q", action=first), *again) == [1, 1, 1]
    assert [change.kind for change in list_changes(catalog)] == ["new"]
