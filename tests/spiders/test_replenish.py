import json

from tests.support.sites import at, bookshop, page
from tests.support.web import Answer


def searxng(serve, monkeypatch, answer):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return serve({"/search": answer})


def results(hit):
    found = [{"url": "http://shop.test/", "title": "Rare books", "content": "A bookshop"}]
    body = json.dumps({"results": found if "pageno=1" in hit.url else []})
    return Answer(body, headers={"Content-Type": "application/json"})


def test_a_dry_frontier_asks_the_engine_and_then_asks_about_what_paid(
    internet, serve, crawl, monkeypatch
):
    engine = searxng(serve, monkeypatch, results)
    internet.pages |= at("shop.test", bookshop()) | {"http://list.test/": page("Nothing")}
    crawled = crawl("books", "http://list.test/", searxng_url=engine.url)
    assert (crawled.sites["shop.test"].origin, crawled.status.forms) == ("search", 2)
    assert any("shop.test" in url for url in engine.fetched)


def test_seed_sites_only_asks_no_engine(internet, serve, crawl, monkeypatch):
    engine = searxng(serve, monkeypatch, results)
    internet.pages["http://list.test/"] = page("Nothing")
    crawl("books", "http://list.test/", searxng_url=engine.url, seed_sites_only=True)
    assert engine.hits == []


def test_an_engines_error_is_a_warning(internet, serve, crawl, monkeypatch):
    engine = searxng(serve, monkeypatch, Answer(status=403))
    internet.pages |= at("shop.test", bookshop())
    crawled = crawl("books", "http://shop.test/", searxng_url=engine.url)
    assert (crawled.status.state, crawled.errors["search-engine"]) == ("finished", 1)
