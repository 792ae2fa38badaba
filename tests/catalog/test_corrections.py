import pytest

from crawler.catalog.corrections import rejected_forms
from crawler.catalog.forms import store_form
from crawler.catalog.model import Query
from crawler.errors import InputError, NotFoundError
from crawler.operations.catalog import (
    correct_form,
    get_form,
    list_changes,
    record_probe,
    record_robots,
    search_forms,
    undo_correction,
)
from tests.support.sightings import sighting, store


def rejected_by_recrawl(catalog, topic="books"):
    with catalog.writing() as connection:
        store_form(connection, sighting("author", "isbn", crawl_id=2, topic=topic))
    return rejected(catalog, topic) == [1]


def rejected(catalog, topic):
    with catalog.reading() as connection:
        return [entry.id for entry in rejected_forms(connection, topic)]


def total(catalog, **query):
    return search_forms(catalog, Query(**query)).total


def test_not_relevant_lasts_through_a_recrawl_until_it_is_undone(catalog):
    store(catalog, sighting("author"))
    correct_form(catalog, 1, "not-relevant")
    assert rejected_by_recrawl(catalog)
    assert (total(catalog), total(catalog, status="not-relevant")) == (0, 1)
    assert list_changes(catalog) == []
    assert (rejected(catalog, "books"), rejected(catalog, "music")) == ([1], [])

    assert correct_form(catalog, 1, None).correction is None
    assert not rejected_by_recrawl(catalog)
    assert (total(catalog, topic="books"), rejected(catalog, "books")) == (1, [])


def test_wrong_topic_moves_a_form_out_of_its_topic(catalog):
    store(catalog, sighting("author"))
    correct_form(catalog, 1, "wrong-topic", "Scholarly")
    assert rejected_by_recrawl(catalog)
    assert not rejected_by_recrawl(catalog, "any")
    assert get_form(catalog, 1).topics == ("scholarly",)
    assert (total(catalog, topic="books"), total(catalog, topic="scholarly")) == (0, 1)
    assert (rejected(catalog, "books"), rejected(catalog, "scholarly")) == ([1], [])
    assert correct_form(catalog, 1, None).topics == ("books",)


def test_wrong_topic_without_a_right_one_leaves_other_topics_free(catalog):
    store(catalog, sighting("author"))
    assert correct_form(catalog, 1, "wrong-topic").topics == ()
    assert rejected_by_recrawl(catalog)
    assert not rejected_by_recrawl(catalog, "music")
    assert get_form(catalog, 1).topics == ("music",)


def test_each_correction_is_safe_to_repeat(catalog):
    for topic in ("books", "music", "movies"):
        store(catalog, sighting("author", topic=topic))
    best, *others = get_form(catalog, 1).topics
    first = correct_form(catalog, 1, "wrong-topic")
    assert correct_form(catalog, 1, "wrong-topic") == first and first.topics == tuple(others)
    for named in (best, others[0], others[0], best):
        correct_form(catalog, 1, "wrong-topic", wrong_topic=named)
    assert get_form(catalog, 1).topics == (others[1],)


def test_not_relevant_and_a_move_are_made_and_undone_apart(catalog):
    def stands(entry):
        return entry.status, entry.topics, entry.correction and entry.correction.kind

    store(catalog, sighting("author"))
    correct_form(catalog, 1, "wrong-topic", "music")
    correct_form(catalog, 1, "not-relevant")
    moved = correct_form(catalog, 1, "wrong-topic", "movies")
    assert stands(moved) == ("not-relevant", ("movies",), "not-relevant")
    for _ in range(2):
        entry = undo_correction(catalog, 1, "not-relevant")
        assert stands(entry) == ("live", ("movies",), "wrong-topic")
    correct_form(catalog, 1, "not-relevant")
    entry = undo_correction(catalog, 1, "wrong-topic")
    assert stands(entry) == ("not-relevant", ("books",), "not-relevant")
    assert stands(undo_correction(catalog, 1, None)) == ("live", ("books",), None)


def test_bad_corrections_change_nothing(catalog):
    store(catalog, sighting("author", topic="any"))
    for verdict, topic in [("wrong-topic", t) for t in (None, "any", "../x")] + [(None, "books")]:
        with pytest.raises(InputError):
            correct_form(catalog, 1, verdict, topic)
    for form_id in (0, 2, 10**30):
        with pytest.raises(NotFoundError):
            correct_form(catalog, form_id, "not-relevant")
    assert get_form(catalog, 1).correction is None


def test_a_failed_probe_is_kept_until_the_form_changes(catalog):
    store(catalog, sighting("author"))
    record_probe(catalog, 1, False, "It answered 500.")
    store(catalog, sighting("author", crawl_id=2))
    entry = get_form(catalog, 1)
    assert (entry.obstacle, entry.probe.detail) == ("failed", "It answered 500.")
    assert total(catalog, queryable=True) == 0
    store(catalog, sighting("author", "isbn", crawl_id=3))
    assert (get_form(catalog, 1).probe, total(catalog, queryable=True)) == (None, 1)


def test_robots_txt_outranks_a_browser_and_a_probe_that_worked_clears_the_browser(catalog):
    store(catalog, sighting("q", robots_allowed=False, form={"needs_browser": True}))
    assert get_form(catalog, 1).obstacle == "robots.txt"
    record_robots(catalog, 1, True)
    assert get_form(catalog, 1).obstacle == "needs-browser"
    record_probe(catalog, 1, True)
    assert get_form(catalog, 1).obstacle is None
