import pytest

from crawler.spiders.outage import OutageError
from tests.support.sites import BOOK_FORM, at, bookshop, page
from tests.support.web import Answer


def test_a_dead_proxy_stops_the_crawl_and_costs_no_site(internet, serve, crawl, monkeypatch):
    internet.pages |= at("shop.test", bookshop())
    dead = serve()
    dead.close()
    with monkeypatch.context() as patch, pytest.raises(OutageError, match="proxy"):
        patch.setenv("http_proxy", dead.url)
        crawl("books", "http://shop.test/")
    status = crawl("books", "http://shop.test/", max_pages=3).status
    assert (status.id, status.state, status.pages) == (1, "finished", 3)


def test_silence_from_sites_that_answered_before_is_our_own_outage(serve, crawl):
    earlier = [serve({"/": page("Home")}) for _ in range(3)]
    last = serve({"/robots.txt": lambda _: [web.close() for web in earlier] and ""})
    dead = serve()
    dead.close()
    for web in earlier:  # so that no open connection outlives its server
        web.pages["*"] = web.pages["/"] = Answer("<p>Home", headers={"Connection": "close"})
    with pytest.raises(OutageError, match="network"):
        crawl("any", *(web.url for web in (*earlier, last, dead)), concurrency=1)


def test_a_seed_that_is_added_to_a_stopped_crawl_is_fetched(internet, serve, crawl, monkeypatch):
    internet.pages |= {"http://shop.test/": page("Home"), "http://shop.test/hidden": BOOK_FORM}
    dead = serve()
    dead.close()
    with monkeypatch.context() as patch, pytest.raises(OutageError):
        patch.setenv("http_proxy", dead.url)
        crawl("books", "http://shop.test/")
    status = crawl("books", "http://shop.test/hidden").status
    assert (status.id, status.forms) == (1, 1)
