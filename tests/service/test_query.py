import json

from tests.support.web import Answer

ELIOT = {"criteria": {"author": "Eliot"}}


def test_the_api_queries_a_form_and_a_topic(shop, service):
    _, form = shop()
    shop(pages={"/find": Answer(status=500)})
    post = service.client.post
    answer = post(f"/api/forms/{form}/query", json=ELIOT).json()
    assert [record["title"] for record in answer["records"]] == ["Middlemarch"]
    limited = post(f"/api/forms/{form}/query", json={"criteria": {}, "max_records": 2}).json()
    assert (len(limited["records"]), limited["sources"][0]["more"]) == (2, True)
    report = limited["sources"][0]
    assert (report["complete"], report["cause"]) == (False, "record-limit")
    assert (report["reason"][:14], "max_records" in report["remedy"]) == ("Got 2 records.", True)
    lines = post("/api/topics/books/query", json=ELIOT, headers={"Accept": "application/x-ndjson"})
    rows = [json.loads(line) for line in lines.text.splitlines()]
    assert [row["record"] for row in rows if "record" in row] == answer["records"]
    assert {row["source"]["outcome"] for row in rows if "source" in row} == {"records", "failed"}
    assert post(f"/api/forms/{form}/probe").json()["probe"]["works"]
    assert post(f"/api/forms/{form}/query", json={"criteria": {"x": "1"}}).status_code == 400
    assert post("/api/topics/autos/query", json=ELIOT).status_code == 404


def test_only_the_operator_can_allow_post(shop, start_service):
    web, form = shop(method="post")
    path, client = f"/api/forms/{form}/query", start_service().client
    assert "--allow-post" in client.post(path, json=ELIOT).json()["detail"]
    assert client.post(path, json=ELIOT | {"allow_post": True}).status_code == 422
    assert "not set up to send" in client.get(f"/forms/{form}").text
    assert web.hits == []
    assert start_service(allow_post=True).client.post(path, json=ELIOT).json()["records"]
