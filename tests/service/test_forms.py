import csv
import io
import json
from xml.etree import ElementTree

import pytest
from lxml import html

from crawler.catalog.model import Query
from crawler.exports.rows import FormRow, form_row
from crawler.forms.model import Field, Option
from crawler.operations.catalog import iter_forms
from tests.support.sightings import sighting, store
from tests.support.waiting import wait_for


@pytest.fixture
def stocked(start_service, db_url):
    service = start_service(db=db_url)
    store(
        service.catalog,
        sighting("author", "title"),
        sighting("author", "isbn", page="http://rare.test/"),
        sighting("make", "year", page="http://cars.test/", topic="autos"),
    )
    return service


def ids(service, **parameters):
    return [
        row["id"] for row in service.client.get("/api/forms", params=parameters).json()["items"]
    ]


def test_forms_are_filtered_and_are_the_rows_of_the_command_line(stocked):
    found = stocked.client.get("/api/forms").json()
    assert found["items"] == list(map(form_row, iter_forms(stocked.catalog, Query())))
    assert found["items"][0].keys() == FormRow.model_fields.keys()
    assert (found["total"], found["facets"]["topic"]) == (3, {"books": 2, "autos": 1})
    assert ids(stocked, q="writer") == ids(stocked, topic="books") == [1, 2]
    assert ids(stocked, attribute=["author", "isbn"]) == ids(stocked, site="rare.test") == [2]
    assert ids(stocked, status="gone") == ids(stocked, queryable=False) == []


def test_next_leads_through_every_page_and_keeps_the_filters(stocked):
    path, seen = "/api/forms?limit=1&attribute=author", []
    while path:
        page = stocked.client.get(path).json()
        seen, path = [*seen, *(row["id"] for row in page["items"])], page["next"]
    assert seen == [1, 2]


def test_a_correction_lasts_and_can_be_undone(stocked):
    client = stocked.client
    client.put("/api/forms/1/correction", json={"kind": "not-relevant"})
    client.put("/api/forms/2/correction", json={"kind": "wrong-topic", "topic": "music"})
    store(stocked.catalog, sighting("author", "title"))
    assert (ids(stocked, topic="books"), ids(stocked, topic="music")) == ([], [2])
    assert client.delete("/api/forms/1/correction").json()["status"] == "live"
    assert ids(stocked, topic="books") == [1]


def test_changes_come_as_history_rows_a_page_and_a_feed(stocked):
    client = stocked.client
    store(stocked.catalog, sighting("author", "title", "year", crawl_id=2))
    history = client.get("/api/forms/1/history").json()["items"]
    assert [(row["kind"], row["added"]) for row in history] == [("new", []), ("changed", ["year"])]
    assert client.get("/api/changes?topic=books").json()["items"][0] == history[1]
    for path in ("/changes", "/forms/1"):
        assert "Added year" in html.fromstring(client.get(path).text).text_content()
    feed = ElementTree.fromstring(client.get("/changes.atom?topic=autos").content)
    links = feed.findall("{*}entry/{*}link[@rel='alternate']")
    assert [link.get("href") for link in links] == [f"{stocked.url}/forms/3"]


def test_an_export_holds_the_current_result(stocked):
    front = html.fromstring(stocked.client.get("/?q=author&site=rare.test").text)
    links = {link.text.strip(): link.get("href") for link in front.xpath("//a[@download]")}
    assert json.loads(stocked.client.get(links["jsonl"]).text)["id"] == 2
    assert all(stocked.client.get(link).status_code == 200 for link in links.values())
    reply = stocked.client.get(links["csv"])
    assert reply.headers["content-disposition"] == 'attachment; filename="forms.csv"'
    rows = csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig")))
    assert [row["id"] for row in rows] == ["2"]


def test_an_abandoned_export_gives_its_connection_back(service):
    long = Field("shelf", "select", options=tuple(Option(str(n), "x" * 200) for n in range(500)))
    store(service.catalog, *(sighting(long, page=f"http://s{n}.test/") for n in range(120)))
    with service.client.stream("GET", "/api/export") as reply:
        assert next(reply.iter_bytes()).startswith(b'{"id"')
    wait_for(lambda: service.catalog.engine.pool.checkedout() == 0, seconds=30)


def test_facets_turn_on_and_off_and_pages_follow(service):
    store(service.catalog, *(sighting("author", page=f"http://s{n}.test/") for n in range(21)))
    store(service.catalog, sighting("make", topic="autos"))

    def follow(page, xpath):
        return html.fromstring(service.client.get(page.xpath(xpath + "/@href")[0]).text)

    books = follow(html.fromstring(service.client.get("/").text), "//a[span='books']")
    assert books.xpath("//h2[@class='tally']/text()") == ["21 forms"]
    second = follow(books, "//a[@rel='next']")
    assert len(second.find_class("result")) == 1 and not second.xpath("//a[@rel='next']")
    everything = follow(second, "//a[@aria-current][span='books']")
    assert everything.xpath("//h2[@class='tally']/text()") == ["22 forms"]


def test_empty_pages_say_what_to_do(service):
    for path, words in {
        "/": "The catalog is empty",
        "/crawls": "No crawl yet",
        "/schedules": "Nothing is scheduled",
        "/changes": "Nothing has changed yet",
        "/topics/books": "No sources yet",
    }.items():
        assert words in service.client.get(path).text
    store(service.catalog, sighting("author"))
    assert "No form matches" in service.client.get("/?q=zeppelin").text


def test_bad_requests_get_a_sentence(service):
    for path, status, words in (
        ("/api/forms/9", 404, "no form 9"),
        (f"/api/forms/{10**30}", 404, "no form"),
        ("/api/forms?limit=0", 422, "limit: "),
        ("/api/forms?status=lost", 422, "status: "),
        ("/api/export?format=doc", 400, "Choose from"),
        ("/api/nowhere", 404, "Nothing is at this address."),
    ):
        reply = service.client.get(path)
        assert reply.status_code == status and words in reply.json()["detail"], path
    for content, kind in (('{"topic": "any"}', "text/plain"), ("{", "application/json")):
        reply = service.client.post("/api/crawls", content=content, headers={"Content-Type": kind})
        assert "must be valid JSON" in reply.json()["detail"]
    page = service.client.get("/forms/9", headers={"Accept": "text/html"})
    assert page.status_code == 404 and "<h1>Not found</h1>" in page.text
    page = service.client.get("/topics/`<b>`", headers={"Accept": "text/html"})
    assert "<code>&lt;b&gt;</code>" in page.text
    assert service.client.post("/api/crawls", json={"topic": "x" * 2**21}).status_code == 413
