import random
import resource
import signal
import subprocess
import threading
from collections import Counter

import pytest

import crawler
from crawler.catalog.ranker_state import load_ranker_state
from crawler.catalog.store import open_catalog
from crawler.operations.crawl import stop_crawl
from crawler.operations.crawl_status import crawl_status
from crawler.spiders.lifecycle import AlreadyRunningError
from tests.support.command import FORMSCOUT
from tests.support.sites import at, bookshop, chain, link, page
from tests.support.waiting import wait_for

HOSTS = [f"s{n}.test" for n in range(8)]
COMMAND = ("crawl", "books", "--seed", "http://list.test/", "--delay", 0)


@pytest.fixture
def many_shops(internet):
    internet.pages["http://list.test/"] = page("Links", *(link(f"//{h}/", "Books") for h in HOSTS))
    for n, host in enumerate(HOSTS):
        internet.pages |= at(host, chain(60, forms_at={n, 20 + n, 35 + n, 50 + n}))
    return internet


def contents(db):
    return sorted((form["page_url"], form["request"]["url"]) for form in crawler.search(db=db))


def pages_fetched(web):
    return Counter(url for url in web.fetched if "sitemap" not in url)


def test_after_random_kills_the_catalog_is_an_unbroken_runs(many_shops, start, crawl):
    crawl("books", "http://list.test/", db="unbroken.db")
    many_shops.hits.clear()
    chance = random.Random(5)
    signals = [signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGTERM]
    for number in signals:
        goal = len(many_shops.hits) + chance.randrange(5, 100)
        process = start(*COMMAND)
        wait_for(lambda goal=goal: len(many_shops.hits) >= goal)
        process.send_signal(number)
        out, err = process.communicate(timeout=120)
        assert "Traceback" not in err
        assert number == signal.SIGKILL or "It was interrupted" in out
    crawled = crawl("books", "http://list.test/")
    assert (crawled.status.id, crawled.status.state) == (1, "finished")
    assert contents("formscout.db") == contents("unbroken.db") != []
    fetched = pages_fetched(many_shops)
    assert fetched.total() - len(fetched) <= 50 * len(signals)
    assert crawled.status.pages == len(fetched)


@pytest.fixture
def paused(many_shops, start):
    """A crawl in another process, waiting for a page."""
    reached, release = threading.Event(), threading.Event()
    home = many_shops.pages["http://s0.test/"]
    many_shops.pages["http://s0.test/"] = lambda _: (reached.set(), release.wait(), home)[2]
    process = start(*COMMAND)
    assert reached.wait(120)
    yield process
    release.set()


def test_a_running_crawl_shares_its_catalog_but_is_not_run_twice(paused, many_shops, crawl):
    with pytest.raises(AlreadyRunningError):
        crawl("books", "http://list.test/")
    many_shops.pages |= at("shop.test", bookshop())
    other = crawl("books", "http://shop.test/", seed_sites_only=True)
    assert (other.status.id, other.status.forms) == (2, 2)
    assert len(list(crawler.search(site="shop.test"))) == 2
    with open_catalog("formscout.db") as catalog:
        assert crawl_status(catalog, 1).state == "running"
        stop_crawl(catalog, 1)
        assert "asked to stop" in paused.communicate(timeout=120)[0]
        assert crawl_status(catalog, 1).state == "stopped"


def test_fresh_abandons_an_unfinished_crawl_and_keeps_its_forms(paused, crawl):
    before = wait_for(lambda: contents("formscout.db"))
    paused.kill()
    paused.wait()
    with open_catalog("formscout.db") as catalog:
        assert crawl_status(catalog, 1).state == "stopped"
        assert crawl("books", "http://list.test/", fresh=True, max_pages=1).status.id == 2
        assert crawl_status(catalog, 1).state == "abandoned"
    assert set(before) <= set(contents("formscout.db"))


def test_what_a_crawl_learns_is_there_for_the_next(serve, crawl):
    crawl("books", serve(bookshop()).url)
    with open_catalog("formscout.db") as catalog, catalog.reading() as connection:
        learned = load_ranker_state(connection, "books")
    assert all(learned.states[part] for part in ("links", "sites", "attributes"))


def test_a_full_disk_stops_the_crawl_clearly_and_loses_nothing(many_shops, crawl):
    open_catalog("formscout.db", create=True).close()
    full = subprocess.run(
        [*FORMSCOUT, *map(str, COMMAND)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000)),
        capture_output=True,
        text=True,
    )
    assert full.returncode == 1
    assert "disk" in full.stderr
    assert "Traceback" not in full.stderr
    status = crawl("books", "http://list.test/").status
    assert (status.id, status.forms) == (1, 32)
