"""Every operation of /openapi.json, against what schemathesis makes of it."""

import json
import re

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from crawler.catalog import crawls
from crawler.operations.crawl import begin, read_spec
from crawler.operations.schedules import add_schedule
from tests.support.service import TOKEN
from tests.support.sightings import sighting, store

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
EXAMPLES = 6  # of each operation, valid and invalid alike


def test_replies_keep_to_the_schema(start_service, internet, monkeypatch):
    # The one host that it may fetch from is behind a proxy that forwards nothing.
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    service = start_service(token=TOKEN, allow_private=False, allow_hosts=("allowed.test",))
    store(service.catalog, sighting("author", "title"))
    spec = read_spec("music", ["http://allowed.test/"], None, service.settings)
    add_schedule(service.catalog, spec, "0 3 29 2 *")
    begin(service.catalog, spec)
    with service.catalog.writing() as connection:
        crawls.update_crawl(connection, 1, state="finished")
    headers = {"Authorization": f"Bearer {TOKEN}"}
    schema = schemathesis.openapi.from_url(
        f"{service.url}/openapi.json", headers=headers, timeout=120
    )
    schema.validate()
    succeeded = set()

    def check(case):
        if case.call_and_validate(headers=headers, checks=CHECKS, timeout=120).status_code < 300:
            succeeded.add(case.operation.label)

    def fuzz(operation, mode):
        @settings(max_examples=EXAMPLES, suppress_health_check=HealthCheck, phases=[Phase.generate])
        @given(operation.as_strategy(generation_mode=mode))
        def call(case):
            if case.path == "/api/crawls" and isinstance(case.body, dict) and "topic" in case.body:
                case.body["topic"] = "any"  # which has no seeds, so that no process is started
            check(case)

        call()

    for result in schema.get_all_operations():
        operation = result.ok()
        if operation.path_parameters and operation.method == "get":  # once with what exists
            known = {p.name: "books" if p.name == "name" else 1 for p in operation.path_parameters}
            check(operation.Case(path_parameters=known))
        fuzz(operation, schemathesis.GenerationMode.POSITIVE)
        if operation.query or operation.body:
            fuzz(operation, schemathesis.GenerationMode.NEGATIVE)

    assert {"GET /api/forms", "GET /api/forms/{form_id}", "GET /api/crawls/{crawl_id}"} <= succeeded
    assert len(service.client.get("/api/crawls").json()["items"]) == 1
    assert not internet.hits


def test_the_schema_declares_the_token_and_names_each_operation_once(start_service):
    document = start_service(token=TOKEN).client.get("/openapi.json").json()
    assert document["security"] == [{"token": []}]
    names = [each["operationId"] for path in document["paths"].values() for each in path.values()]
    assert len(names) == len(set(names))


def test_schemas_keep_their_published_names(start_service):
    text = start_service().client.get("/openapi.json").text
    schemas = json.loads(text)["components"]["schemas"]
    assert {"Page_CrawlRow_", "Trouble", "TrailRow", "ContextLinkRow"} <= schemas.keys()
    assert set(re.findall(r"#/components/schemas/(\w+)", text)) == schemas.keys()
