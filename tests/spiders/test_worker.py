import signal
import threading
import time
from collections import Counter

import pytest
from sqlalchemy import text

from crawler.catalog.store import open_catalog
from crawler.errors import InputError
from crawler.operations.crawl import begin, read_spec, resume, run_worker, stop_crawl
from crawler.operations.crawl_status import crawl_status
from crawler.settings import Settings
from tests.support.sites import at, bookshop, chain, link, page
from tests.support.waiting import wait_for


@pytest.fixture
def shared(postgresql_url):
    with open_catalog(postgresql_url, create=True) as catalog:
        yield catalog


def queue(catalog, topic, *seeds, **flags):
    spec = read_spec(topic, seeds, None, Settings.load(delay=0, **flags))
    return begin(catalog, spec, queued=True).crawl_id


def work(catalog):
    run_worker(catalog, Settings(), until_idle=True)


def test_a_worker_runs_a_queued_crawl_with_the_crawls_options(
    internet, formscout, postgresql_url, shared
):
    internet.pages |= at("shop.test", bookshop())
    internet.pages["http://list.test/"] = page("Links", link("http://shop.test/", "Books"))
    options = ("--delay", 0, "--contact", "ops@example.org", "--db", postgresql_url)
    formscout("crawl", "books", "--seed", "http://list.test/", "--queue", *options)
    assert internet.hits == []
    work(shared)
    status = crawl_status(shared, 1)
    assert (status.state, status.forms) == ("finished", 2)
    assert all("ops@example.org" in hit.headers["User-Agent"] for hit in internet.hits)


def test_workers_share_the_budget_and_never_a_host(internet, start, postgresql_url, shared):
    pages = {url: body for n in range(6) for url, body in at(f"s{n}.test", chain(40)).items()}
    inside, overlaps, guard = Counter(), [], threading.Lock()

    def slowly(hit):
        host = hit.url.split("/")[2]
        with guard:
            inside[host] += 1
            overlaps.extend([host] * (inside[host] - 1))
        time.sleep(0.02)
        with guard:
            inside[host] -= 1
        return pages.get(hit.url, "")

    internet.pages["*"] = slowly
    workers = [start("worker", "--db", postgresql_url, "--concurrency", 4) for _ in range(2)]
    wait_for(lambda: registered_workers(shared) == 2)
    seeds = [f"http://s{n}.test/" for n in range(6)]
    ids = [queue(shared, topic, *seeds, max_pages=90) for topic in ("any", "books")]
    wait_for(lambda: all(crawl_status(shared, i).state == "finished" for i in ids))
    assert [crawl_status(shared, i).pages for i in ids] == [90, 90]
    assert len([url for url in internet.fetched if "sitemap" not in url]) == 180
    assert overlaps == []
    for worker in workers:
        worker.send_signal(signal.SIGTERM)
        assert "Traceback" not in worker.communicate(timeout=60)[1]
        assert worker.returncode == 0


def registered_workers(catalog):
    with catalog.reading() as connection:
        there = connection.scalar(text("SELECT to_regclass('procrastinate_workers')"))
        return there and connection.scalar(text("SELECT count(*) FROM procrastinate_workers"))


def test_a_killed_workers_site_is_taken_up(internet, start, postgresql_url, shared):
    internet.pages |= at("long.test", chain(60, forms_at={2, 50}))
    crawl_id = queue(shared, "books", "http://long.test/")
    held, release = threading.Event(), threading.Event()
    for url in ("http://long.test/pca", "http://long.test/pcb"):
        internet.pages[url] = lambda _, b=internet.pages[url]: (held.set(), release.wait(), b)[2]
    doomed = start("worker", "--db", postgresql_url)
    assert held.wait(120)
    doomed.kill()
    release.set()
    with shared.writing() as connection:  # spares the test the 30 s of silence
        connection.execute(text("UPDATE procrastinate_workers SET last_heartbeat = '2020-01-01'"))
    work(shared)
    status = crawl_status(shared, crawl_id)
    assert (status.state, status.forms) == ("finished", 2)


def test_a_stopped_crawl_is_left_alone_until_it_is_resumed(internet, shared):
    internet.pages |= at("shop.test", bookshop())
    crawl_id = queue(shared, "books", "http://shop.test/")
    stop_crawl(shared, crawl_id)
    work(shared)
    assert internet.hits == []
    resume(shared, crawl_id, Settings())
    work(shared)
    assert crawl_status(shared, crawl_id).forms == 2


def test_the_queue_needs_postgresql(sqlite_url):
    with open_catalog(sqlite_url, create=True) as catalog, pytest.raises(InputError, match="Postg"):
        queue(catalog, "books")
