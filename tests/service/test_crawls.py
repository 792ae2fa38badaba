from dataclasses import replace

import pytest

from crawler.attributes.topics import load_topic, topic_to_text
from crawler.catalog import crawls
from crawler.catalog.schedules import update_schedule
from crawler.catalog.schema import now
from crawler.operations.crawl import begin, read_spec
from crawler.service.plot import step_plot
from crawler.settings import TABLE, Settings
from tests.support.sites import bookshop
from tests.support.waiting import wait_for

BUDGETS = {"max_pages", "max_site_pages", "delay", "seed_sites_only"}
SPECS = {"/api/crawls": {}, "/api/schedules": {"cron": "0 3 1 1 *"}}


def test_a_stored_topic_is_crawled_by_name_in_a_child(service, serve):
    client, web = service.client, serve(bookshop())
    text = topic_to_text(replace(load_topic("books"), name="shops", seeds=()))
    assert client.put("/api/topics/shops", json={"text": text}).status_code == 200
    reply = client.post("/api/crawls", json={"topic": "shops", "seeds": [web.url], "max_pages": 9})
    assert (reply.status_code, reply.json()["max_pages"]) == (201, 9)
    wait_for(lambda: client.get("/api/crawls/1").json()["state"] in ("finished", "failed"), 240)

    (crawl,) = client.get("/api/crawls").json()["items"]
    forms = client.get("/api/forms?topic=shops").json()["items"]
    assert f"{web.url}/advanced" in [form["page_url"] for form in forms]
    assert crawl["forms"] == len(forms) == len(client.get("/api/crawls/1/harvest").json()["items"])
    (site,) = client.get("/api/crawls/1/sites").json()["items"]
    assert (site["why"], site["pages"]) == ("a seed", crawl["pages"])
    assert client.post("/api/crawls/1/resume").status_code == 400
    assert f'formscout_crawl_pages{{topic="shops"}} {site["pages"]}' in client.get("/metrics").text


def test_on_postgresql_crawls_and_schedules_are_left_to_workers(start_service, postgresql_url):
    client = start_service(db=postgresql_url).client
    spec = {"topic": "books", "seeds": ["http://127.0.0.1:1/"]}
    assert client.post("/api/crawls", json=spec).json()["queued"]
    assert "waits for a worker" in client.get("/crawls/1").text
    assert client.post("/api/crawls/1/resume").status_code == 409
    assert client.post("/api/crawls/1/stop").json()["state"] == "stopped"
    assert client.post("/api/crawls/1/resume").json()["state"] == "running"
    assert client.post("/api/schedules", json=spec | SPECS["/api/schedules"]).json()["queued"]


@pytest.mark.parametrize("path", SPECS)
def test_a_caller_names_no_file_and_no_setting_but_budgets(start_service, serve, tmp_path, path):
    service, web = start_service(allow_private=False, delay=2), serve()
    (tmp_path / "mine.toml").write_text(f'vocabulary = "wine"\nseeds = ["{web.url}"]')
    (tmp_path / "seeds.txt").write_text(web.url)

    def refusal(**body):
        reply = service.client.post(path, json={"topic": "any"} | SPECS[path] | body)
        assert reply.status_code in (400, 422), body
        return reply.json()["detail"]

    for name in ("mine", "mine.toml", str(tmp_path / "mine.toml")):
        assert "There is no topic named" in refusal(topic=name)
    assert "seeds: " in refusal(seeds="seeds.txt")
    for name in ("seeds.txt", str(tmp_path / "seeds.txt"), (tmp_path / "seeds.txt").as_uri()):
        assert web.url not in refusal(seeds=[name])
    assert "--allow-private" in refusal(seeds=[web.url])
    assert "the service's own, 2 s" in refusal(delay=1.9)
    for name in (TABLE.keys() | {"seed_file", "settings", "queued"}) - BUDGETS:
        assert f"{name}: Extra inputs" in refusal(**{name: True})
    typed = {"topic": "any", "seeds": web.url, "allow_private": "on"} | SPECS[path]
    page = service.client.post(path.removeprefix("/api"), data=typed)
    assert page.status_code == 400 and f">{web.url}</textarea>" in page.text
    assert (service.client.get(path).json()["items"], web.hits) == ([], [])


def test_resuming_does_not_lift_the_guard(start_service, serve):
    service = start_service(allow_private=False)
    begin(service.catalog, read_spec("any", [serve().url], None, Settings(allow_private=True)))
    with service.catalog.writing() as connection:
        crawls.update_crawl(connection, 1, state="stopped")
    assert service.client.post("/api/crawls/1/resume").status_code == 403
    assert service.client.get("/api/crawls/1").json()["state"] == "stopped"


def test_schedules_are_added_listed_and_removed(start_service, db_url):
    client = start_service(db=db_url).client
    body = {"topic": "books", "seeds": ["http://127.0.0.1:1/"], "cron": "0 3 1 1 *"}
    added = client.post("/api/schedules", json=body | {"timezone": "Asia/Tokyo", "max_pages": 5})
    row = added.json()
    assert row["next_run"].endswith("-01-01T03:00:00+09:00")
    assert row["settings"] == {"max_pages": 5}
    assert client.get("/api/schedules").json()["items"] == [row]
    assert client.get("/api/schedules/1").json() == row
    for wrong in ({"cron": "often"}, {"timezone": "Mars/Base"}):
        assert client.post("/api/schedules", json=body | wrong).status_code == 400
    assert [client.delete("/api/schedules/1").status_code for _ in range(2)] == [204, 404]


def test_the_service_starts_a_schedule_that_is_due(start_service, postgresql_url):
    service = start_service(db=postgresql_url)
    body = {"topic": "books", "seeds": ["http://127.0.0.1:1/"], "cron": "0 3 1 1 *"}
    service.client.post("/api/schedules", json=body)
    with service.catalog.writing() as connection:
        update_schedule(connection, 1, next_run=now())
    assert wait_for(lambda: service.client.get("/api/schedules/1").json()["last_crawl"]) == 1


def test_the_plot_steps_up_at_each_form():
    plot = step_plot([10, 10, 30], 40)
    assert plot.line == "M0 100H25V33.33H75V0.00H100"
    assert (list(plot.x_ticks), list(plot.y_ticks)) == ([0, 10, 20, 30, 40], [0, 1, 2, 3])
    assert step_plot([], 0).line == "M0 100H0"
    assert len(step_plot(range(100_000), 100_000).line) < 10_000
