from dataclasses import replace

import pytest

from crawler.attributes.topics import load_topic, topic_to_text
from crawler.catalog import crawls
from crawler.catalog.harvests import Runner
from crawler.catalog.schedules import update_schedule
from crawler.catalog.schema import now
from crawler.errors import InputError
from crawler.operations.crawl import CrawlSpec, begin, read_spec
from crawler.operations.harvest import HarvestSpec, plan_harvest, queue_harvest
from crawler.operations.limits import within_limits
from crawler.operations.schedules import add_schedule, begin_due_crawls
from crawler.seeding.seed_lists import parse_seed
from crawler.service.plot import step_plot
from crawler.settings import TABLE, Settings
from tests.support.sites import bookshop
from tests.support.waiting import wait_for

BUDGETS = {"max_pages", "max_site_pages", "delay", "seed_sites_only"}
READERS = {"browser", "posts", "images", "contexts"}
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
    for name in (TABLE.keys() | {"seed_file", "settings", "queued"}) - BUDGETS - READERS:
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


def stop_after_beginning(catalog, seed, topic="books", **flags):
    settings = Settings(**{"allow_private": True, "delay": 0} | flags)
    crawl_id = begin(catalog, read_spec(topic, [seed], None, settings)).crawl_id
    with catalog.writing() as connection:
        crawls.update_crawl(connection, crawl_id, state="stopped", pages=30)


def stored(service, crawl_id):
    with service.catalog.reading() as connection:
        return crawls.get_crawl(connection, crawl_id)


def test_a_resumed_crawl_keeps_to_the_services_limits_of_today(start_service, serve):
    kept, denied = serve({"/": "Hello"}), serve({"/": "Hello"})
    limits = {"deny_hosts": [denied.url], "delay": 0.2, "contact": "new@ours.test"}
    service = start_service(**limits, max_body_bytes=5000)
    own = Settings(allow_private=True, delay=0, contact="old@ours.test", max_pages=7)
    begin(service.catalog, read_spec("any", [kept.url, denied.url], None, own))
    with service.catalog.writing() as connection:
        crawls.update_crawl(connection, 1, state="stopped")
    for _ in range(2):
        assert service.client.post("/crawls/1/resume").status_code == 303
    wait_for(lambda: stored(service, 1).state == "finished", 240)
    assert denied.hits == [] and "new@ours.test" in kept.hits[0].headers["User-Agent"]
    settings = stored(service, 1).settings
    assert [settings[name] for name in ("delay", "max_body_bytes", "max_pages")] == [0.2, 5000, 7]
    assert service.client.post("/crawls/1/resume").headers["location"] == "/crawls/1"


def test_a_queued_crawl_takes_the_limits_of_a_restarted_service(
    start_service, postgresql_url, serve, formscout
):
    kept, denied, others = (serve({"/": "Hello"}) for _ in range(3))
    before = start_service(db=postgresql_url, seed_sites_only=True)
    before.client.post("/api/crawls", json={"topic": "any", "seeds": [kept.url, denied.url]})
    own = Settings(allow_private=True, delay=0, seed_sites_only=True, contact="own@ours.test")
    begin(before.catalog, read_spec("any", [others.url], None, own), queued=True)
    start_service(db=postgresql_url, deny_hosts=[denied.url], contact="new@ours.test")
    formscout("worker", "--until-idle", "--db", postgresql_url)
    assert denied.hits == [] and "new@ours.test" in kept.hits[0].headers["User-Agent"]
    assert "own@ours.test" in others.hits[0].headers["User-Agent"]


@pytest.mark.parametrize(
    ("limits", "reason"),
    [({"allow_private": False}, "private addresses"), ({"allow_hosts": ["a.test"]}, "allow list")],
)
def test_a_queued_crawl_that_a_restarted_service_would_refuse_is_stopped(
    start_service, postgresql_url, serve, limits, reason
):
    body = {"topic": "any", "seeds": [serve().url]}
    start_service(db=postgresql_url).client.post("/api/crawls", json=body)
    crawl = stored(start_service(db=postgresql_url, **limits), 1)
    assert crawl.state == "stopped" and reason in crawl.reason


@pytest.mark.parametrize("limits", [{"deny_hosts": ["127.0.0.1"]}, {"allow_private": False}])
def test_a_harvest_goes_on_within_the_limits_of_a_restarted_service(
    start_service, shop, shelf, limits
):
    web, form = shop()
    before = Settings(allow_private=True, delay=0)
    plan = plan_harvest(shelf.catalog, HarvestSpec(form), before)
    queue_harvest(shelf.catalog, plan, before, Runner.SERVICE)
    client = start_service(**limits).client
    wait_for(lambda: client.get("/api/harvests/1").json()["state"] not in ("waiting", "running"))
    assert web.hits == [] and client.get("/api/harvests/1").json()["complete"] is False


@pytest.mark.parametrize(
    ("own", "service", "both"),
    [
        ((), ("a.test",), ("a.test",)),
        (("a.test", "b.test"), ("shop.a.test", "c.test"), ("shop.a.test",)),
        (("a.test:81",), ("https://A.test/",), ("a.test:81",)),
    ],
)
def test_a_host_must_be_on_both_allow_lists(own, service, both):
    limited = within_limits(Settings(allow_hosts=own), Settings(allow_hosts=service))
    assert limited.allow_hosts == both
    with pytest.raises(InputError, match="allow list"):
        within_limits(Settings(allow_hosts=("z.test",)), Settings(allow_hosts=service))


def test_neither_a_new_crawl_nor_a_schedule_takes_over_a_stopped_one(start_service, postgresql_url):
    service, seed = start_service(db=postgresql_url), "http://127.0.0.1:1/"
    stop_after_beginning(service.catalog, seed, max_pages=500)
    typed = {"topic": "books", "seeds": seed, "max_pages": "5"}
    started = [service.client.post("/crawls", data=typed).headers["location"] for _ in range(2)]
    assert started == ["/crawls/2", "/crawls/2?already=1"]
    assert service.client.post("/api/crawls/1/resume").status_code == 409  # while its twin runs
    service.client.post("/api/crawls/2/stop")

    service.client.post("/schedules", data=typed | {"cron": "@yearly", "max_pages": "6"})
    with service.catalog.writing() as connection:
        update_schedule(connection, 1, next_run=now())
    assert wait_for(lambda: service.client.get("/api/schedules/1").json()["last_crawl"]) == 3
    both = [stored(service, 1), stored(service, 2)]
    assert [(c.state, c.settings["max_pages"]) for c in both] == [("stopped", 500), ("stopped", 5)]


def test_editing_a_schedule_keeps_what_only_the_command_line_can_say(start_service):
    service = start_service(allow_private=False, allow_hosts=())
    topic = replace(load_topic("books"), name="from-a-file")
    for flags in ({"max_links": 7}, {"allow_private": True}):
        spec = CrawlSpec(topic, (parse_seed("books.test"),), Settings(**flags))
        add_schedule(service.catalog, spec, "@yearly")
    assert ">books.test/</textarea>" in service.client.get("/schedules/1/edit").text
    body = {"topic": "from-a-file", "seeds": ["other.test"], "cron": "0 3 1 1 *", "delay": 2.0}
    edited = service.client.put("/api/schedules/1", json=body).json()
    assert (edited["settings"], edited["cron"]) == ({"delay": 2, "max_links": 7}, "0 3 1 1 *")
    assert service.client.put("/api/schedules/2", json=body).status_code == 403


def test_a_paused_schedule_starts_nothing_and_makes_up_for_no_turn(service, formscout):
    body = {"topic": "books", "seeds": ["http://127.0.0.1:1/"], "cron": "0 3 1 1 *"}
    service.client.post("/api/schedules", json=body)
    formscout("schedule", "pause", 1)
    assert "paused" in formscout("schedule", "list").out
    with service.catalog.writing() as connection:
        update_schedule(connection, 1, next_run=now())
    assert begin_due_crawls(service.catalog, service.settings, now()) == {}
    formscout("schedule", "resume", 1)
    row = service.client.get("/api/schedules/1").json()
    assert (row["paused"], row["next_run"][4:], row["last_run"]) == (
        False,
        "-01-01T03:00:00+00:00",
        None,
    )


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
