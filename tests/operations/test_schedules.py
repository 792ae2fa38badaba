"""No process takes up the crawls here, so each is "starting" until a test ends it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from threading import Barrier

import pytest

from crawler.attributes.topics import load_topic, topic_from_text
from crawler.catalog import crawls
from crawler.catalog.schedules import update_schedule
from crawler.catalog.store import open_catalog
from crawler.errors import InputError, NotFoundError
from crawler.operations.crawl import begin, read_spec
from crawler.operations.schedules import (
    add_schedule,
    begin_due_crawls,
    get_schedule,
    list_schedules,
    remove_schedule,
    start_due_crawls,
)
from crawler.settings import Settings

HOUR = timedelta(hours=1)


def spec(seed="http://books.test/", **settings):
    return read_spec("books", [seed], None, Settings(**settings))


def hourly(catalog, made=None):
    return add_schedule(catalog, made or spec(), "@hourly").next_run


def tick(catalog, moment, **server):
    return list(begin_due_crawls(catalog, Settings(**server), moment))


def finish(catalog, crawl_id):
    with catalog.writing() as connection:
        crawls.update_crawl(connection, crawl_id, state="finished")


def test_schedules_are_kept_once_and_removed(catalog, db_url):
    made = spec(max_pages=5, deny_hosts=("x.test",), brave_key="secret")
    added = [add_schedule(catalog, made, "0 3 * * *", "Asia/Tokyo") for _ in "12"]
    with open_catalog(db_url) as reopened:
        assert list_schedules(reopened) == added[:1] == added[1:]
    assert added[0].settings == {"max_pages": 5, "deny_hosts": ["x.test"]}
    assert added[0].next_run.hour == 18
    remove_schedule(catalog, 1)
    assert list_schedules(catalog) == []
    with pytest.raises(NotFoundError):
        remove_schedule(catalog, 1)


def test_a_schedule_that_could_never_run_is_refused(sqlite_url):
    with open_catalog(sqlite_url, create=True) as catalog:
        with pytest.raises(InputError, match="no seed sites"):
            add_schedule(catalog, read_spec("any", [], None, Settings()), "@daily")
        with pytest.raises(InputError, match="PostgreSQL"):
            add_schedule(catalog, spec(), "@daily", queued=True)


def test_a_queued_schedule_leaves_its_crawl_to_workers(postgresql_url):
    with open_catalog(postgresql_url, create=True) as catalog:
        due = add_schedule(catalog, spec(), "@hourly", queued=True).next_run
        assert start_due_crawls(catalog, Settings(db=postgresql_url), due) == [1]
        with catalog.reading() as connection:
            assert crawls.get_crawl(connection, 1).queued


def test_it_runs_when_due_and_once_after_downtime(catalog):
    due = hourly(catalog)
    assert tick(catalog, due - timedelta(seconds=1)) == []
    assert tick(catalog, due + 100.5 * HOUR) == [1]
    finish(catalog, 1)
    assert tick(catalog, due + 100.6 * HOUR) == []
    assert tick(catalog, due + 101 * HOUR) == [2]


def test_a_turn_is_skipped_while_the_last_crawl_runs(catalog):
    due = hourly(catalog)
    assert [tick(catalog, due), tick(catalog, due + HOUR)] == [[1], []]
    assert "crawl 1 was still running" in get_schedule(catalog, 1).note
    finish(catalog, 1)
    assert [tick(catalog, due + 1.5 * HOUR), tick(catalog, due + 2 * HOUR)] == [[], [2]]
    assert get_schedule(catalog, 1).note == ""


def test_a_turn_waits_for_another_crawl_of_its_topic(catalog):
    due = hourly(catalog)
    begin(catalog, spec("http://other.test/"))
    assert tick(catalog, due) == []
    finish(catalog, 1)
    assert tick(catalog, due + 0.1 * HOUR) == [2]


def test_servers_that_share_a_catalog_fire_once(catalog, db_url):
    due, together = hourly(catalog), Barrier(4)

    def server(_):
        with open_catalog(db_url) as own:
            together.wait()
            return tick(own, due)

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(server, range(4))) == [[], [], [], [1]]


def test_a_crawl_has_the_schedules_topic_and_settings_over_the_servers(catalog):
    comics = replace(load_topic("books"), name="comics")
    due = hourly(catalog, replace(spec(max_pages=5, deny_hosts=("a.test",)), topic=comics))
    tick(catalog, due, max_pages=9, contact="me@example.org", deny_hosts=("b.test",))
    with catalog.reading() as connection:
        crawl = crawls.get_crawl(connection, 1)
    assert (topic_from_text(crawl.topic_text), crawl.seed_sites) == (comics, ["books.test"])
    used = [crawl.settings[name] for name in ("max_pages", "contact", "deny_hosts")]
    assert used == [5, "me@example.org", ["a.test", "b.test"]]


def test_a_schedule_that_fails_says_why_and_stops_no_other(catalog):
    hourly(catalog)
    due = hourly(catalog, spec("http://other.test/"))
    with catalog.writing() as connection:
        update_schedule(connection, 1, topic="withdrawn")
    assert tick(catalog, due) == [1]
    assert "not a built-in topic" in get_schedule(catalog, 1).note
    assert get_schedule(catalog, 1).next_run > due
