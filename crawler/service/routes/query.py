"""The API that queries one form or a whole topic, and probes a form."""

import json
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from typing import Any

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from pydantic import Field

from crawler.attributes.topics import topic_name
from crawler.exports.answers import QueryAnswer, answer_row, record_row, report_row
from crawler.exports.rows import FormRow
from crawler.operations.catalog import get_form
from crawler.operations.probe import probe_form
from crawler.operations.query import query_form
from crawler.operations.query_topic import query_topic
from crawler.querying.completeness import REMEDIES, Cause
from crawler.querying.model import Events, SourceReport, collect
from crawler.service.feature import Feature, Service, TheService
from crawler.service.rest import Body, api_router
from crawler.service.waiting import WaitingStream, waits_on
from crawler.settings import Settings

api = api_router("Querying")

JSON_LINES = "application/x-ndjson"

_REMEDIES = REMEDIES | {
    Cause.RECORD_LIMIT: "For the rest, raise `max_records`, up to the server's --max-records."
}


class QueryBody(Body):
    criteria: dict[str, str | list[str]] = Field(description="By attribute or field name.")
    max_records: int | None = Field(
        None, ge=1, description="From each source. It can only lower the server's limit."
    )


class TopicQueryBody(QueryBody):
    strict: bool = Field(False, description="Ask only the forms that take every criterion.")


_STREAMED: dict[int | str, dict[str, Any]] = {200: {"content": {JSON_LINES: {}}}}


def site_of_form(service: Service, form_id: int, **_: object) -> str:
    return get_form(service.catalog, form_id).site


def sites_of_topic(name: str, **_: object) -> str:
    return f"the sites of {topic_name(name)}"


@api.post("/forms/{form_id}/query", response_model=QueryAnswer, responses=_STREAMED)
@waits_on(site_of_form)
def query_one_form(
    request: Request, service: TheService, form_id: int, body: QueryBody
) -> Response:
    """Submit a form and read its results. Accept application/x-ndjson to have them streamed."""
    settings = _limited(service, body.max_records)
    return _answer(request, query_form(service.catalog, form_id, body.criteria, settings))


@api.post("/topics/{name}/query", response_model=QueryAnswer, responses=_STREAMED)
@waits_on(sites_of_topic)
def query_a_topic(
    request: Request, service: TheService, name: str, body: TopicQueryBody
) -> Response:
    """Ask a topic's forms at once. Accept application/x-ndjson to have the records streamed."""
    settings = _limited(service, body.max_records)
    events = query_topic(service.catalog, name, body.criteria, settings, strict=body.strict)
    return _answer(request, events)


@api.post("/forms/{form_id}/probe")
@waits_on(site_of_form)
def probe_one_form(service: TheService, form_id: int) -> FormRow:
    """Try a form with a few queries, and record whether it works."""
    return FormRow.of_entry(probe_form(service.catalog, form_id, service.settings))


def _limited(service: Service, records: int | None) -> Settings:
    most = service.settings.max_records
    return replace(service.settings, max_records=min(records or most, most))


def _answer(request: Request, events: Events) -> Response:
    if JSON_LINES in request.headers.get("accept", ""):
        return WaitingStream(_json_lines(events), JSON_LINES)
    # Encoded here, because FastAPI would do it on the event loop.
    return JSONResponse(answer_row(collect(events), _REMEDIES))


def _json_lines(events: Events) -> Generator[str, None, None]:
    with closing(events):
        for event in events:
            if isinstance(event, SourceReport):
                yield json.dumps({"source": report_row(event, _REMEDIES)}) + "\n"
            else:
                yield json.dumps({"record": record_row(event)}) + "\n"


FEATURE = Feature(routers=(api,))
