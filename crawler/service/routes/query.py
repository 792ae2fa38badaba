"""Querying one form or a whole topic, and probing a form."""

import json
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from pydantic import Field

from crawler.attributes.model import Attribute, Reading
from crawler.attributes.topics import Topic, topic_name
from crawler.catalog.model import Entry
from crawler.errors import FormscoutError, NotFoundError
from crawler.exports.answers import QueryAnswer, answer_row, record_row, report_row
from crawler.exports.rows import FormRow
from crawler.operations.catalog import get_form
from crawler.operations.probe import probe_form
from crawler.operations.query import query_form
from crawler.operations.query_topic import TopicField, query_topic, summarise_topic
from crawler.querying.completeness import REMEDIES, Cause
from crawler.querying.model import Events, SourceReport, collect
from crawler.service.feature import Feature, Section, Service, TheService
from crawler.service.rendering import go_to, render, templates
from crawler.service.rest import Body, Typed, api_router, page_router
from crawler.service.waiting import WaitingStream, waits_on
from crawler.settings import Settings
from crawler.sources.criteria import fields_of
from crawler.sources.kinds import kind_of
from crawler.sources.safety import NotAllowedError

api, pages = api_router("Querying"), page_router()

JSON_LINES = "application/x-ndjson"
RECORDS_ON_A_PAGE = 100  # from each source
MOST_INPUTS = 12  # of a topic's attributes

_MOST_OPTIONS = 500
_REMEDIES = REMEDIES | {
    Cause.RECORD_LIMIT: "For the rest, raise `max_records`, up to the server's --max-records."
}
_RECORDS_GO_HERE = "<!-- records -->"


@dataclass(frozen=True)
class Input:
    """Of our own search form. It is sent as `is.NAME`, or as `min.NAME` and `max.NAME`."""

    name: str
    type: str = "text"  # of the HTML input, or `select`
    ends: tuple[str, ...] = ()
    options: Sequence[str] = ()  # for text, only suggestions
    sources: int = 0


def form_inputs(reading: Reading) -> list[Input]:
    return [_input(reading, each) for each in reading.attributes if fields_of(reading.form, each)]


def _input(reading: Reading, attribute: Attribute) -> Input:
    fields = [field for field, _ in fields_of(reading.form, attribute)]
    if attribute.type == "range":
        ends = tuple(end for end in ("min", "max") if any(end in p for p in attribute.parts))
        return Input(attribute.name, "date" if fields[0].type == "date" else "text", ends)
    if attribute.type == "date":
        return Input(attribute.name, "date")
    if not all(field.options for field in fields):
        return Input(attribute.name)
    options = [option for field in fields for option in field.options if option.value]
    if len(options) == 1 and fields[0].type == "checkbox":
        return Input(attribute.name, "select", options=("yes", "no"))
    texts = list(dict.fromkeys(option.text or option.value for option in options))
    kind = "select" if len(texts) <= _MOST_OPTIONS else "text"
    return Input(attribute.name, kind, options=texts[:_MOST_OPTIONS])


def topic_inputs(fields: Sequence[TopicField]) -> list[Input]:
    return [
        Input(
            field.name,
            "date" if field.type == "date" else "text",
            ("min", "max") if field.type == "range" else (),
            field.options if field.type == "choice" else (),
            field.sources,
        )
        for field in fields[:MOST_INPUTS]
    ]


def criteria_from(typed: Mapping[str, str]) -> dict[str, str]:
    """An empty input leaves the source's own default."""
    criteria = {}
    for key, text in typed.items():
        kind, _, name = key.partition(".")
        if kind == "is" and text.strip():
            criteria[name] = text.strip()
        elif kind in ("min", "max") and text.strip():
            criteria[name] = "..".join(typed.get(f"{e}.{name}", "").strip() for e in ("min", "max"))
    return criteria


class QueryBody(Body):
    criteria: dict[str, str | list[str]] = Field(description="By attribute or field name.")
    max_records: int | None = Field(
        None, ge=1, description="From each source. It can only lower the server's limit."
    )


class TopicQueryBody(QueryBody):
    strict: bool = Field(False, description="Ask only the forms that take every criterion.")


_STREAMED: dict[int | str, dict[str, Any]] = {200: {"content": {JSON_LINES: {}}}}


def _site_of_form(service: Service, form_id: int, **_: object) -> str:
    return get_form(service.catalog, form_id).site


def _sites_of_topic(name: str, **_: object) -> str:
    return f"the sites of {topic_name(name)}"


@api.post("/forms/{form_id}/query", response_model=QueryAnswer, responses=_STREAMED)
@waits_on(_site_of_form)
def query_one_form(
    request: Request, service: TheService, form_id: int, body: QueryBody
) -> Response:
    """Submit a form and read its results. Accept application/x-ndjson to have them streamed."""
    settings = _limited(service, body.max_records)
    return _answer(request, query_form(service.catalog, form_id, body.criteria, settings))


@api.post("/topics/{name}/query", response_model=QueryAnswer, responses=_STREAMED)
@waits_on(_sites_of_topic)
def query_a_topic(
    request: Request, service: TheService, name: str, body: TopicQueryBody
) -> Response:
    """Ask a topic's forms at once. Accept application/x-ndjson to have the records streamed."""
    settings = _limited(service, body.max_records)
    events = query_topic(service.catalog, name, body.criteria, settings, strict=body.strict)
    return _answer(request, events)


@api.post("/forms/{form_id}/probe")
@waits_on(_site_of_form)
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


@pages.post("/forms/{form_id}/query")
@waits_on(_site_of_form)
def query_from_form_page(
    request: Request, service: TheService, form_id: int, typed: Typed
) -> Response:
    entry, settings = get_form(service.catalog, form_id), _limited(service, RECORDS_ON_A_PAGE)
    context = _form_search(service, entry) | {"typed": typed, "title": f"Form {entry.id}"}
    events = query_form(service.catalog, form_id, criteria_from(typed), settings)
    return _results(request, context, events)


@pages.post("/topics/{name}/query")
@waits_on(_sites_of_topic)
def query_from_topic_page(
    request: Request, service: TheService, name: str, typed: Typed
) -> Response:
    settings = _limited(service, RECORDS_ON_A_PAGE)
    context = _topic_search(service, name) | {"typed": typed, "title": name}
    criteria, strict = criteria_from(typed), "strict" in typed
    events = query_topic(service.catalog, name, criteria, settings, strict=strict)
    return _results(request, context, events)


@pages.post("/forms/{form_id}/probe")
@waits_on(_site_of_form)
def probe_from_page(service: TheService, form_id: int) -> Response:
    return go_to(f"/forms/{probe_form(service.catalog, form_id, service.settings).id}")


def _results(request: Request, context: Mapping[str, Any], events: Events) -> Response:
    """The page is sent in pieces, so that a slow source holds up no other's records."""
    whole = bytes(render(request, "query.html", **context).body).decode()
    top, bottom = whole.split(_RECORDS_GO_HERE)

    def pieces() -> Generator[str, None, None]:
        reports: list[SourceReport] = []
        with closing(events):
            first = next(events)  # a query that cannot start must fail before the status is sent
            yield top
            for event in chain([first], events):
                if isinstance(event, SourceReport):
                    reports.append(event)
                else:
                    yield _macro("record")(event)
        yield _macro("sources")(reports)
        yield bottom

    try:
        return WaitingStream(pieces(), "text/html")
    except FormscoutError as error:
        return render(request, "query.html", error, **context)


def _macro(name: str) -> Callable[..., str]:
    macro: Callable[..., str] = getattr(templates.get_template("query_parts.html").module, name)
    return macro


def _form_search(service: Service, entry: Entry) -> dict[str, Any]:
    try:
        kind_of(entry.reading.form).check(entry.reading.form, service.settings)
        refusal = ""
    except NotAllowedError as error:
        refusal = str(error)
    inputs = form_inputs(entry.reading)
    return {"home": f"/forms/{entry.id}", "inputs": inputs, "refusal": refusal, "forms": 0}


def _topic_search(service: Service, name: str) -> dict[str, Any]:
    summary = summarise_topic(service.catalog, name)
    inputs = topic_inputs(summary.fields)
    return {"home": f"/topics/{name}", "inputs": inputs, "refusal": "", "forms": summary.forms}


def _form_section(service: Service, entry: Entry) -> Mapping[str, Any] | None:
    return None if entry.status == "gone" else _form_search(service, entry)


def _topic_section(service: Service, topic: Topic) -> Mapping[str, Any] | None:
    try:
        return _topic_search(service, topic.name)
    except NotFoundError:
        return None


FEATURE = Feature(
    routers=(api, pages),
    stylesheets=("query.css",),
    form_sections=(Section("query_section.html", _form_section, place=10),),
    topic_sections=(Section("query_section.html", _topic_section, place=10),),
)
