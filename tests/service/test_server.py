import json
import signal
from pathlib import Path

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from crawler.errors import FormscoutError, InputError
from crawler.service.server import listen
from crawler.settings import Settings
from tests.support.sightings import sighting, store
from tests.support.sites import chain
from tests.support.waiting import wait_for


def samples(service):
    families = text_string_to_metric_families(service.client.get("/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_serve_listens_on_loopback_logs_json_and_stops_on_a_signal(start):
    server = start("serve", "--port", 0, "--json-logs", "--verbose", "--delay", 2)
    url = json.loads(server.stderr.readline())["message"].rpartition(" ")[2]
    assert url.startswith("http://127.0.0.1:")
    assert httpx.get(f"{url}/healthz?secret", timeout=120).json() == {"status": "ok"}
    server.send_signal(signal.SIGINT)
    logged = [json.loads(line)["message"] for line in server.stderr]
    assert server.wait() == 0
    assert [line.split()[:3] for line in logged] == [["GET", "/healthz", "200"]]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_crawl_stops_with_its_service(start, serve, formscout, ending):
    web = serve(chain(600))
    server = start("serve", "--port", 0, "--json-logs", "--delay", 0.3, "--allow-private")
    url = json.loads(server.stderr.readline())["message"].rpartition(" ")[2]
    body = {"topic": "books", "seeds": [web.url], "seed_sites_only": True}
    assert httpx.post(f"{url}/api/crawls", json=body, timeout=120).is_success
    wait_for(lambda: web.fetched, 240)
    server.send_signal(ending)
    server.stderr.read()  # it ends when the child, which shares it, has gone too
    (crawl,) = formscout("status", "--json").rows
    assert (crawl["state"], crawl["reason"]) == (
        "stopped",
        "The program that ran it was shut down.",
    )


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "forms.test"])
def test_without_a_token_it_binds_nowhere_else(host):
    with pytest.raises(InputError, match="FORMSCOUT_TOKEN"):
        listen(host, 0, Settings())


def test_without_a_token_its_public_address_can_only_be_loopback():
    with pytest.raises(InputError, match=r"forms\.test.*FORMSCOUT_TOKEN"):
        listen("127.0.0.1", 0, Settings(public_url="https://forms.test"))
    for url in ("http://localhost:8000", "http://[::1]:8000/"):
        listen("127.0.0.1", 0, Settings(public_url=url)).close()


def test_a_port_in_use_is_explained(serve):
    with pytest.raises(FormscoutError, match="already in use"):
        listen("127.0.0.1", serve().server_port, Settings())


@pytest.mark.parametrize(
    "flags",
    [{"public_url": "forms.test"}, {"public_url": "https://a.test/b"}, {"webhook_url": "x"}],
)
def test_wrong_settings_are_refused_at_the_start(start_service, flags):
    with pytest.raises(InputError, match=r"(?i)public-url|webhook_url"):
        start_service(**flags)


def test_metrics_count_forms_and_requests_by_route(service):
    store(service.catalog, sighting("author"))
    for path in ("/api/forms/1", "/api/forms/2", "/api/forms/3", "/nowhere"):
        service.client.get(path)
    found = samples(service)
    assert found["formscout_forms", "books"] == found["formscout_catalog_up",] == 1
    assert found["formscout_http_requests_total", "GET", "/api/forms/{form_id}", "404"] == 2
    assert found["formscout_http_requests_total", "GET", "other", "404"] == 1


def test_a_lost_catalog_is_unhealthy_and_its_place_is_not_told(service):
    assert service.client.head("/healthz").status_code == 200
    Path("formscout.db").unlink()
    reply = service.client.get("/healthz")
    assert reply.status_code == 503 and "formscout.db" not in reply.text
    assert service.client.get("/api/forms").status_code == 503
    assert samples(service)["formscout_catalog_up",] == 0
