import json
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from urllib.parse import urlsplit

import pytest

from crawler.service import waiting
from tests.support.shops import results
from tests.support.waiting import wait_for

ELIOT = {"criteria": {"author": "Eliot"}}
STREAMED = {"Accept": "application/x-ndjson"}


@pytest.fixture
def release(service):
    """The slow site answers once this is set."""
    event = threading.Event()
    yield event
    event.set()


@pytest.fixture
def slow_shop(shop, release):
    return shop(pages={"/find": lambda hit: release.wait(120) and results(hit)})


def test_a_slow_site_holds_up_only_its_own_queries(shop, slow_shop, release, service):
    (web, slow), (_, healthy), client = slow_shop, shop(), service.client
    with ThreadPoolExecutor(waiting.MAX_WAITING_ON_ONE + 1) as pool:
        sent = [
            pool.submit(client.post, f"/api/forms/{slow}/query", json=ELIOT)
            for _ in range(waiting.MAX_WAITING_ON_ONE + 1)
        ]
        try:
            refused = next(as_completed(sent)).result()  # so all the others are waiting
            assert (refused.status_code, refused.headers["retry-after"]) == (503, "5")
            assert urlsplit(web.url).netloc in refused.json()["detail"]
            assert client.get("/healthz").json() == {"status": "ok"}
            assert len(client.get("/api/forms").json()["items"]) == 2
            assert client.post(f"/api/forms/{healthy}/query", json=ELIOT).json()["records"]
            wait_for(lambda: service.catalog.engine.pool.checkedout() == 0)
        finally:
            release.set()
    answered = [each.result() for each in sent if each.result() is not refused]
    assert {each.json()["records"][0]["title"] for each in answered} == {"Middlemarch"}


def test_every_route_that_fetches_is_refused_past_the_bound(shop, service, monkeypatch):
    (web, form), post = shop(), service.client.post
    monkeypatch.setattr(waiting, "MAX_WAITING", 0)
    bodies = {
        f"/forms/{form}/query": ELIOT,
        f"/forms/{form}/probe": None,
        "/topics/books/query": ELIOT,
        "/topics": {"name": "wine", "examples": [web.url]},
    }
    for path, body in bodies.items():
        for reply in (post(f"/api{path}", json=body), post(path, headers={"Accept": "text/html"})):
            assert (reply.status_code, "Too many requests" in reply.text) == (503, True)
    assert web.hits == []


def test_a_stream_keeps_its_place_until_its_sites_answer(
    shop, slow_shop, release, service, monkeypatch
):
    shop()
    path, client = "/api/topics/books/query", service.client
    monkeypatch.setattr(waiting, "MAX_WAITING_ON_ONE", 1)
    with client.stream("POST", path, json=ELIOT, headers=STREAMED) as reply:
        lines = reply.iter_lines()  # kept, because dropping it hangs up
        assert json.loads(next(lines))["record"]["title"] == "Middlemarch"
        assert client.post(path, json=ELIOT).status_code == 503
    release.set()  # after the caller has hung up
    wait_for(lambda: client.post(path, json=ELIOT).status_code == 200)


def test_a_query_that_fails_gives_its_place_back(shop, service, monkeypatch):
    path, post = f"/api/forms/{shop()[1]}/query", service.client.post
    monkeypatch.setattr(waiting, "MAX_WAITING_ON_ONE", 1)
    assert post(path, json={"criteria": {"x": "1"}}, headers=STREAMED).status_code == 400
    wait_for(lambda: post(path, json=ELIOT).status_code == 200)
