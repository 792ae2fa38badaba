"""Querying one form or a whole topic, and probing a form."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import Any

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from crawler.attributes.topics import Topic
from crawler.catalog.model import Entry
from crawler.errors import FormscoutError, NotFoundError
from crawler.net.client import Client
from crawler.operations.catalog import get_form
from crawler.operations.probe import probe_form
from crawler.operations.query import Event, collect, query_form
from crawler.operations.query_topic import query_topic, topic_fields, topic_forms
from crawler.querying.model import Found, Outcome, Report
from crawler.querying.rows import record_row, report_row
from crawler.querying.safety import NotAllowedError, check_submission
from crawler.service.failures import status_of
from crawler.service.feature import Feature, Section, Service, TheService
from crawler.service.query_inputs import criteria_from, form_inputs, topic_inputs
from crawler.service.rendering import go_to, render, templates
from crawler.service.rest import Body, api_router, page_router
from crawler.service.rows import FormRow
from crawler.service.typed import Typed
from crawler.settings import Settings

api, pages = api_router("Querying"), page_router()

JSON_LINES = "application/x-ndjson"
RECORDS_ON_A_PAGE = 100  # from each source

_RECORDS_GO_HERE = "<!-- records -->"
_clients: dict[int, Client] = {}  # one for each running service, so that delays hold across calls


class QueryBody(Body):
    criteria: dict[str, str | list[str]] = Field(description="By attribute or field name.")
    max_records: int | None = Field(
        None, ge=1, description="From each source. It can only lower the server's limit."
    )


class TopicQueryBody(QueryBody):
    strict: bool = Field(False, description="Ask only the forms that take every criterion.")


class RecordRow(BaseModel):
    form: int = Field(description="The source that gave it.")
    site: str
    title: str
    url: str | None
    text: str
    columns: dict[str, str] = Field(description="A table's cells, by heading.")
    not_taken: list[str] = Field(description="The criteria that its source could not apply.")


class SourceRow(BaseModel):
    form: int
    site: str
    outcome: Outcome
    records: int
    repeated: int = Field(description="Those of its records that another source gave first.")
    more: bool = Field(description="A limit ended the reading.")
    detail: str
    not_taken: dict[str, str] = Field(description="Each criterion that it could not apply: why.")
    notes: list[str]


class QueryAnswer(BaseModel):
    records: list[RecordRow]
    sources: list[SourceRow]


_STREAMED: dict[int | str, dict[str, Any]] = {200: {"content": {JSON_LINES: {}}}}


@api.post("/forms/{form_id}/query", response_model=QueryAnswer, responses=_STREAMED)
def query_one_form(request: Request, service: TheService, form_id: int, body: QueryBody) -> Any:
    """Submit a form and read its results. Accept application/x-ndjson to have them streamed."""
    settings, client = _limited(service, body.max_records), _clients[id(service)]
    return _answer(request, query_form(service.catalog, form_id, body.criteria, settings, client))


@api.post("/topics/{name}/query", response_model=QueryAnswer, responses=_STREAMED)
def query_a_topic(request: Request, service: TheService, name: str, body: TopicQueryBody) -> Any:
    """Ask a topic's forms at once. Accept application/x-ndjson to have the records streamed."""
    settings, client = _limited(service, body.max_records), _clients[id(service)]
    events = query_topic(service.catalog, name, body.criteria, settings, client, strict=body.strict)
    return _answer(request, events)


@api.post("/forms/{form_id}/probe")
def probe_one_form(service: TheService, form_id: int) -> FormRow:
    """Try a form with a few queries, and record whether it works."""
    return FormRow.of(probe_form(service.catalog, form_id, service.settings, _clients[id(service)]))


def _limited(service: Service, records: int | None) -> Settings:
    most = service.settings.max_records
    return replace(service.settings, max_records=min(records or most, most))


def _begun(events: Iterator[Event]) -> Iterator[Event]:
    """A query that cannot start fails here, while the reply's status can still say so."""
    return chain([next(events)], events)


def _answer(request: Request, events: Iterator[Event]) -> Response | dict[str, Any]:
    if JSON_LINES in request.headers.get("accept", ""):
        rows = (
            {"record": record_row(each)}
            if isinstance(each, Found)
            else {"source": report_row(each)}
            for each in _begun(events)
        )
        return StreamingResponse((json.dumps(row) + "\n" for row in rows), media_type=JSON_LINES)
    answer = collect(events)
    return {
        "records": list(map(record_row, answer.records)),
        "sources": list(map(report_row, answer.reports)),
    }


@pages.post("/forms/{form_id}/query")
def query_from_form_page(
    request: Request, service: TheService, form_id: int, typed: Typed
) -> Response:
    entry, settings = get_form(service.catalog, form_id), _limited(service, RECORDS_ON_A_PAGE)
    context = _form_search(service, entry) | {"typed": typed, "title": f"Form {entry.id}"}
    client, criteria = _clients[id(service)], criteria_from(typed)
    return _results(
        request, context, query_form(service.catalog, form_id, criteria, settings, client)
    )


@pages.post("/topics/{name}/query")
def query_from_topic_page(
    request: Request, service: TheService, name: str, typed: Typed
) -> Response:
    settings, client = _limited(service, RECORDS_ON_A_PAGE), _clients[id(service)]
    context = _topic_search(service, name) | {"typed": typed, "title": name}
    criteria, strict = criteria_from(typed), "strict" in typed
    events = query_topic(service.catalog, name, criteria, settings, client, strict=strict)
    return _results(request, context, events)


@pages.post("/forms/{form_id}/probe")
def probe_from_page(service: TheService, form_id: int) -> Response:
    return go_to(f"/forms/{probe_one_form(service, form_id).id}")


def _results(request: Request, context: Mapping[str, Any], events: Iterator[Event]) -> Response:
    """The page is sent in pieces, so that a slow source holds up no other's records."""
    try:
        begun = _begun(events)
    except FormscoutError as error:
        return render(request, "query.html", status_of(error), **context, problem=str(error))
    whole = bytes(render(request, "query.html", **context, problem="").body).decode()
    top, bottom = whole.split(_RECORDS_GO_HERE)

    def pieces() -> Iterator[str]:
        yield top
        reports: list[Report] = []
        for event in begun:
            if isinstance(event, Report):
                reports.append(event)
            else:
                yield _macro("record")(event)
        yield _macro("sources")(reports)
        yield bottom

    return StreamingResponse(pieces(), media_type="text/html")


def _macro(name: str) -> Callable[..., str]:
    macro: Callable[..., str] = getattr(templates.get_template("query_parts.html").module, name)
    return macro


def _form_search(service: Service, entry: Entry) -> dict[str, Any]:
    try:
        check_submission(entry.reading.form, service.settings)
        refusal = ""
    except NotAllowedError as error:
        refusal = str(error)
    inputs = form_inputs(entry.reading)
    return {"home": f"/forms/{entry.id}", "inputs": inputs, "refusal": refusal, "forms": 0}


def _topic_search(service: Service, name: str) -> dict[str, Any]:
    entries = topic_forms(service.catalog, name)
    inputs = topic_inputs(topic_fields(entries))
    return {"home": f"/topics/{name}", "inputs": inputs, "refusal": "", "forms": len(entries)}


def _form_section(service: Service, entry: Entry) -> Mapping[str, Any] | None:
    return None if entry.status == "gone" else _form_search(service, entry)


def _topic_section(service: Service, topic: Topic) -> Mapping[str, Any] | None:
    try:
        return _topic_search(service, topic.name)
    except NotFoundError:
        return None


@contextmanager
def _shared_client(service: Service) -> Iterator[None]:
    with Client(service.settings) as _clients[id(service)]:
        try:
            yield
        finally:
            del _clients[id(service)]


FEATURE = Feature(
    routers=(api, pages),
    stylesheets=("query.css",),
    form_sections=(Section("query_section.html", _form_section, place=10),),
    topic_sections=(Section("query_section.html", _topic_section, place=10),),
    background=(_shared_client,),
)
