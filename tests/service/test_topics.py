from dataclasses import replace

import pytest

from crawler.catalog.topics import read_topic
from crawler.errors import InputError
from crawler.operations.crawl import CrawlSpec
from crawler.operations.schedules import add_schedule, get_schedule
from tests.support.sightings import sighting, store
from tests.support.sites import page, search_form

CELLAR = page("Wine cellar", "Wines of every vineyard.", search_form("Grape", "Vintage"))


def test_a_topic_is_made_from_words_and_examples(service, serve):
    web, empty = serve({"/": CELLAR}), serve()
    body = {"name": "Fine Wine", "words": ["wine"], "examples": [web.url, empty.url]}
    made = service.client.post("/api/topics", json=body).json()
    assert (made["name"], made["seeds"]) == ("fine-wine", [f"{web.url}/"])
    assert {"grape", "vintage"} <= {attribute["name"] for attribute in made["attributes"]}
    assert empty.url in made.pop("notes")[0]
    assert service.client.get("/api/topics").json()["items"][0] == made
    assert read_topic("fine-wine", service.settings.db).seeds == (f"{web.url}/",)
    hits = len(web.hits)
    assert service.client.post("/api/topics", json=body).status_code == 409
    assert len(web.hits) == hits


def test_an_example_is_never_a_file_or_a_private_address(start_service, serve, tmp_path):
    service, web = start_service(allow_private=False), serve({"/": CELLAR})
    (tmp_path / "cellar.html").write_text(CELLAR)
    for example in ("cellar.html", str(tmp_path / "cellar.html"), "-", web.url):
        reply = service.client.post("/api/topics", json={"name": "wine", "examples": [example]})
        assert reply.status_code == 400, example
    assert not web.hits


def test_a_schedule_follows_its_topic_and_keeps_it_from_removal(start_service, db_url):
    service = start_service(db=db_url)
    client, text = service.client, 'seeds = ["http://127.0.0.1:1/"]\nvocabulary = "{}"'
    client.put("/api/topics/wine", json={"text": text.format("wine")})
    client.post("/api/schedules", json={"topic": "wine", "cron": "0 3 1 1 *"})
    client.put("/api/topics/wine", json={"text": text.format("claret")})
    assert "claret" in get_schedule(service.catalog, 1).topic_text
    assert client.delete("/api/topics/wine").status_code == 409
    client.delete("/api/schedules/1")
    assert [client.delete("/api/topics/wine").status_code for _ in range(2)] == [204, 404]


@pytest.mark.parametrize(("allow_private", "statuses"), [(False, [403, 403]), (True, [200, 303])])
def test_only_a_service_that_may_reach_private_addresses_can_aim_a_schedule_that_may(
    start_service, serve, allow_private, statuses
):
    service, web = start_service(allow_private=allow_private), serve()
    client, text = service.client, f'vocabulary = "wine"\nseeds = ["{web.url}/{{}}"]'
    client.put("/api/topics/wine", json={"text": text.format("shop")})
    lax = replace(service.settings, allow_private=True)
    add_schedule(service.catalog, CrawlSpec(read_topic("wine", lax.db), (), lax), "0 3 1 1 *")
    assert client.put("/api/topics/wine", json={"text": text.format("shop")}).status_code == 200
    replies = [
        client.put("/api/topics/wine", json={"text": text.format("admin")}),
        client.post("/topics/wine/edit", data={"text": text.format("admin")}),
    ]
    assert [reply.status_code for reply in replies] == statuses
    assert ("admin" in get_schedule(service.catalog, 1).topic_text) == allow_private
    assert ("admin" in client.get("/api/topics/wine").text) == allow_private


def test_a_built_in_topic_can_only_be_copied(service):
    client, text = service.client, 'vocabulary = "tomes"'
    assert client.put("/api/topics/books", json={"text": text}).status_code == 409
    assert client.delete("/api/topics/books").status_code == 409
    refused = client.post("/topics/books/edit", data={"text": text})
    assert refused.status_code == 409 and "tomes" in refused.text
    copied = client.post("/topics/books/edit", data={"text": f'name = "tomes"\r\n{text}'})
    assert copied.headers["location"] == "/topics/tomes"


def test_a_broken_topic_file_is_not_passed_over_for_a_stored_topic(service, tmp_path):
    service.client.put("/api/topics/wine", json={"text": 'vocabulary = "wine"'})
    (tmp_path / "wine.toml").write_text("vocabulary = ")
    with pytest.raises(InputError, match="not valid TOML"):
        read_topic("wine", service.settings.db)


def test_the_matrix_says_what_each_source_asks_even_for_a_topic_from_a_file(service):
    store(
        service.catalog,
        sighting("grape", "year", topic="wine"),
        sighting("grape", page="http://cellar.test/", topic="wine"),
    )
    matrix = service.client.get("/api/topics/wine/matrix").json()
    assert matrix["attributes"] == {"grape": 2, "year": 1}
    assert [source["asks"] for source in matrix["items"]] == [["grape", "year"], ["grape"]]
    assert service.client.get("/topics/wine").text.count('class="yes"') == 3
    assert 'href="/topics/wine"' in service.client.get("/topics").text
    assert service.client.get("/topics/beer").status_code == 404
