import json

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings

from crawler.addons.contexts.reader.accounts import add_reader
from tests.service.test_openapi import CHECKS, EXAMPLES
from tests.support.namesakes import PASSWORD, SOURCES, mined, share
from tests.support.service import TOKEN
from tests.support.sightings import sighting, store


class Program:
    def __init__(self, service, name):
        add_reader(service.catalog, name, PASSWORD)
        self.client, self.headers = service.stranger, {"Content-Type": "application/json"}
        token = self("POST", "session", name=name, password=PASSWORD)["token"]
        self.headers["Authorization"] = f"Bearer {token}"

    def send(self, method, path, /, **body):
        content = json.dumps(body) if body else None
        return self.client.request(
            method, f"/api/reader/{path}", content=content, headers=self.headers
        )

    def __call__(self, method, path, /, **body):
        reply = self.send(method, path, **body)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def items(self, path):
        return self("GET", path)["items"]


@pytest.fixture
def service(start_service):
    return start_service(token=TOKEN)


@pytest.fixture
def ada(service):
    return Program(service, "ada")


@pytest.fixture
def bo(service):
    return Program(service, "bo")


def test_a_readers_token_and_the_operators_open_nothing_of_each_other(service, ada):
    for path in ("/api/readers", "/api/forms", "/api/links", "/openapi.json"):
        assert service.stranger.get(path, headers=ada.headers).status_code == 401
    assert service.client.get("/api/reader/bookmarks").status_code == 401
    for name in ("ada", "\0\ud800"):
        assert ada.send("POST", "session", name=name, password="\ud800").status_code == 401
    ada("DELETE", "session")
    assert ada.send("GET", "bookmarks").status_code == 401


def test_with_no_operators_token_a_reader_still_signs_in(start_service):
    assert start_service().stranger.get("/api/reader/interests").status_code == 401


def test_a_visit_gives_the_links_of_its_context_and_makes_a_trail(service, ada, bo, bush_web):
    share(service.catalog, *map(mined, SOURCES))
    store(service.catalog, sighting("artist", page="http://songs.test/", topic="music"))
    urls = [bush_web.url + path for path in ("/hypertext/essay", "/music/review")]
    essay, review = (ada("POST", "visits", url=url) for url in urls)
    assert [link["url"] for link in essay["links"]["Bush"]] == ["http://bush.test/people/vannevar"]
    assert [link["url"] for link in review["links"]["Bush"]] == ["http://bush.test/people/kate"]
    assert essay["context"]["id"] != review["context"]["id"]
    assert [form["site"] for form in review["forms"]] == ["songs.test"]
    assert ada.send("POST", "visits", url=f"{bush_web.url}/gone").status_code == 502

    trail = ada("POST", "trails", name="Namesakes")
    assert [step["url"] for step in trail["steps"]] == urls
    assert bo.send("DELETE", f"trails/{trail['id']}").status_code == 404
    assert ada.items("trails") == [trail]
    ada("DELETE", f"trails/{trail['id']}")
    assert ada.items("trails") == []


def test_bookmarks_and_ratings_bring_recommendations_and_can_be_taken_back(ada, bo, bush_web):
    albums, review = f"{bush_web.url}/music/albums", f"{bush_web.url}/music/review"
    comments = {"public_comment": "Lovely", "private_comment": "A gift"}
    saved = ada("PUT", "bookmarks", url=albums, public=True, **comments)
    assert (ada.items("bookmarks?q=gift"), bo.items("bookmarks")) == ([saved], [])
    bo("PUT", "ratings", url=review, value=5)
    assert [(each["url"], each["value"]) for each in bo.items("ratings")] == [(review, 5)]
    assert bo.items("recommendations") == [
        {"url": albums, "title": "Albums to own", "comment": "Lovely", "reader": "ada"}
    ]
    ada("DELETE", f"bookmarks?url={albums}")
    assert ada.items("bookmarks") == bo.items("recommendations") == []
    bo("DELETE", f"ratings?url={review}")
    assert bo.items("ratings") == bo.items("interests") == []


def test_a_subscriptions_news_is_what_came_since(service, ada, bo, bush_web):
    ada("PUT", "ratings", url=f"{bush_web.url}/music/singers", value=5)
    (interest,) = ada.items("interests")
    path = f"interests/{interest['id']}"
    ada("PUT", f"{path}/subscription")
    share(service.catalog, mined("/music/albums"), mined("/hypertext/history"))
    store(service.catalog, sighting("artist", topic="music", page_title="Songs"))
    news = ada("GET", f"{path}/news")
    assert [link["label"] for link in news["links"]] == ["Hounds of Love"]
    assert [form["title"] for form in news["forms"]] == ["Songs"]
    assert "Hounds of Love" in service.stranger.get(news["feed"]).text
    assert bo.send("GET", f"{path}/news").status_code == 404
    ada("DELETE", f"{path}/subscription")
    assert ada.send("GET", f"{path}/news").status_code == 404


def test_what_is_done_in_private_mode_reaches_no_one_else(service, ada, bo, bush_web):
    singers, review = f"{bush_web.url}/music/singers", f"{bush_web.url}/music/review"
    ada("PUT", "mode", private=True)
    assert ada("GET", "mode") == {"private": True}
    assert not ada("PUT", "bookmarks", url=singers, public=True, public_comment="Hush")["public"]
    ada("PUT", "ratings", url=singers, value=5)
    visit = ada("POST", "visits", url=review)
    assert visit["private"] and "Kate Bush" in visit["links"]
    ada("PUT", "mode", private=False)
    ada("POST", "visits", url=singers)
    bo("PUT", "ratings", url=review, value=5)
    assert bo("POST", "visits", url=review)["links"] == {}
    assert bo.items("recommendations") == service.client.get("/api/links").json()["items"] == []


def test_odd_text_and_numbers_break_nothing(start_service, db_url, bush_web):
    ada, url = Program(start_service(db=db_url), "ada"), f"{bush_web.url}/garden"
    for odd in ("a\0b", "a\ud800b"):
        ada("POST", "visits", url=url)
        for reply in (
            ada.send("PUT", "bookmarks", url=url, title=odd, keywords=[odd], public_comment=odd),
            ada.send("PUT", "ratings", url=url + odd, value=3),
            ada.send("POST", "trails", name=odd),
        ):
            assert reply.status_code < 500, reply.request.content
        for path in ("bookmarks", "ratings", "trails", "interests"):
            ada.items(path)
    assert ada.send("GET", f"interests/{10**30}/news").status_code == 404


def test_a_signed_in_readers_replies_keep_to_the_schema(start_service, internet, monkeypatch):
    # The one host that it may fetch from is behind a proxy that forwards nothing.
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    service = start_service(allow_private=False, allow_hosts=("allowed.test",))
    headers = {"Authorization": Program(service, "ada").headers["Authorization"]}
    schema = schemathesis.openapi.from_url(f"{service.url}/openapi.json", timeout=120)
    statuses = set()

    def fuzz(operation):
        @settings(max_examples=EXAMPLES, suppress_health_check=HealthCheck, phases=[Phase.generate])
        @given(operation.as_strategy())
        def call(case):
            statuses.add(
                case.call_and_validate(headers=headers, checks=CHECKS, timeout=120).status_code
            )

        call()

    for result in schema.include(tag="Reader").exclude(path_regex="session").get_all_operations():
        fuzz(result.ok())
    assert 200 in statuses and 401 not in statuses
