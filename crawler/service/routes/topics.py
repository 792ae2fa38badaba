"""Topics: their matrices of sources against attributes, and making and editing them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict

from fastapi import Request, Response
from pydantic import BaseModel, Field

from crawler.attributes.topics import (
    Topic,
    TopicAttribute,
    topic_from_text,
    topic_name,
)
from crawler.catalog.model import Query
from crawler.catalog.schema import storable
from crawler.errors import FormscoutError, InputError, NotFoundError
from crawler.operations import saved_topics
from crawler.operations.catalog import forms_by_topic, search_forms, topic_matrix
from crawler.operations.saved_topics import find_topic, is_built_in, save_topic
from crawler.service import rest
from crawler.service.crawl_specs import read_addresses
from crawler.service.feature import Feature, NavLink, Service, TheService
from crawler.service.rendering import go_to, render, render_sections
from crawler.service.waiting import waits_on

api, pages = rest.api_router("Topics"), rest.page_router()

PAGE_SIZE = 50

_reads_examples = waits_on(lambda **_: "the example sites of new topics")


class TopicRow(BaseModel):
    name: str
    description: str
    vocabulary: list[str]
    related: list[str]
    attributes: list[TopicAttribute]
    seeds: list[str]
    built_in: bool
    forms: int = Field(description="Live forms in the catalog.")


class MadeTopic(TopicRow):
    notes: list[str] = Field(description="On examples that gave little or nothing.")


class TopicBody(rest.Body):
    name: str = Field(max_length=200)
    description: str = Field("", max_length=1000)
    words: list[str] = Field([], description="Words and phrases that point to the topic.")
    examples: list[str] = Field([], description="URLs or hosts of sites that have its forms.")


class TopicText(rest.Body):
    text: str = Field(description="What a topic file holds.")


class TopicSourceRow(BaseModel):
    form: int
    site: str
    title: str
    page_url: str
    asks: list[str] = Field(description="Those of the matrix's attributes that it asks for.")


class MatrixPage(rest.Paged[TopicSourceRow]):
    attributes: dict[str, int] = Field(description="The commonest, with how many forms ask.")
    total: int
    exact: bool = Field(description="If false, the counts mean 'at least'.")


@api.get("/topics")
def list_topics(service: TheService, paging: rest.Paging) -> rest.Paged[TopicRow]:
    """The stored topics, then the built-in ones."""
    return paging.cut(_rows(service, saved_topics.all_topics(service.catalog)))


@api.post("/topics", status_code=201)
@_reads_examples
def add_topic(service: TheService, body: TopicBody) -> MadeTopic:
    """Make a topic and store it. The reply waits while a few pages of each example are read."""
    return _make_and_store(service, body)


def _make_and_store(service: Service, body: TopicBody) -> MadeTopic:
    from crawler.operations.topics import make_topic

    saved_topics.check_name_is_free(service.catalog, topic_name(body.name))
    read_addresses(body.examples, service.settings)
    draft = make_topic(
        body.name, body.words, body.examples, service.settings, description=body.description
    )
    save_topic(service.catalog, draft.topic)
    return MadeTopic(**dict(show_topic(service, draft.topic.name)), notes=list(draft.notes))


@api.get("/topics/{name}")
def show_topic(service: TheService, name: str) -> TopicRow:
    return _rows(service, [find_topic(service.catalog, name)])[0]


@api.put("/topics/{name}")
def put_topic(service: TheService, name: str, body: TopicText) -> TopicRow:
    """Store a topic file's text, or replace a stored topic. Its schedules follow."""
    text = storable(body.text)
    topic = topic_from_text(text, default_name=name)
    if topic.name != topic_name(name):
        raise InputError(f"The text names the topic {topic.name}, and the address another.")
    _save(service, topic, text, replace=True)
    return show_topic(service, topic.name)


@api.delete("/topics/{name}", status_code=204, response_class=Response)
def remove_topic(service: TheService, name: str) -> None:
    """Its forms stay in the catalog."""
    saved_topics.remove_topic(service.catalog, name)


@api.get("/topics/{name}/matrix")
def show_matrix(service: TheService, name: str, paging: rest.Paging) -> MatrixPage:
    """The topic's forms against its commonest attributes."""
    topic, _ = _topic_or_name(service, name)
    matrix = topic_matrix(service.catalog, topic.name, paging.limit, paging.offset)
    items = [
        TopicSourceRow(
            form=entry.id,
            site=entry.site,
            title=entry.title,
            page_url=entry.reading.form.page_url,
            asks=matrix.asks(entry),
        )
        for entry in matrix.found.entries
    ]
    return MatrixPage(
        items=items,
        next=paging.next(matrix.found.more),
        attributes=matrix.attributes,
        total=matrix.found.total,
        exact=matrix.found.exact,
    )


@pages.get("/topics")
def topics_page(request: Request, service: TheService) -> Response:
    return _topics_page(request, service, {})


@pages.post("/topics")
@_reads_examples
def add_from_page(request: Request, service: TheService, typed: rest.Typed) -> Response:
    try:
        body = rest.read_typed(TopicBody, typed, words=[typed.get("words", "")])
        made = _make_and_store(service, body)
    except FormscoutError as error:
        return _topics_page(request, service, typed, error)
    if made.notes:
        return _topic_page(request, service, made.name, warnings=made.notes)
    return go_to(f"/topics/{made.name}")


@pages.get("/topics/{name}")
def topic_page(
    request: Request, service: TheService, name: str, offset: rest.Offset = 0
) -> Response:
    return _topic_page(request, service, name, offset)


@pages.get("/topics/{name}/edit")
def edit_page(request: Request, service: TheService, name: str) -> Response:
    topic = find_topic(service.catalog, name)
    return _edit_page(request, topic.name, saved_topics.topic_text(service.catalog, topic))


@pages.post("/topics/{name}/edit")
def save_from_page(request: Request, service: TheService, name: str, typed: rest.Typed) -> Response:
    text = storable(typed.get("text", ""))
    try:
        topic = topic_from_text(text, default_name=name)
        is_repeat = topic in saved_topics.all_topics(service.catalog)
        _save(service, topic, text, replace=topic.name == name or is_repeat)
    except FormscoutError as error:
        return _edit_page(request, name, text, error)
    return go_to(f"/topics/{topic.name}")


@pages.post("/topics/{name}/remove")
def remove_from_page(service: TheService, name: str) -> Response:
    with suppress(NotFoundError):
        remove_topic(service, name)
    return go_to("/topics")


def _save(service: Service, topic: Topic, text: str, *, replace: bool) -> None:
    allow_private = service.settings.allow_private
    save_topic(service.catalog, topic, text, replace=replace, allow_private=allow_private)


def _rows(service: Service, topics: Sequence[Topic]) -> list[TopicRow]:
    counts = forms_by_topic(service.catalog)
    return [
        TopicRow(**asdict(topic), built_in=is_built_in(topic.name), forms=counts.get(topic.name, 0))
        for topic in topics
    ]


def _topic_or_name(service: Service, name: str) -> tuple[Topic, bool]:
    """The topic, and whether more than its name is known: a crawled topic file is not stored."""
    try:
        return find_topic(service.catalog, name), True
    except NotFoundError:
        if name.strip() and search_forms(service.catalog, Query(topic=name, status="all"), 0).total:
            return Topic(name), False
        raise


def _topics_page(
    request: Request, service: Service, typed: rest.Typed, error: FormscoutError | None = None
) -> Response:
    topics = {name: Topic(name) for name in forms_by_topic(service.catalog)}
    topics |= {topic.name: topic for topic in saved_topics.all_topics(service.catalog)}
    rows = _rows(service, list(topics.values()))
    return render(request, "topics.html", error, topics=rows, typed=typed)


def _topic_page(
    request: Request, service: Service, name: str, offset: int = 0, warnings: Sequence[str] = ()
) -> Response:
    topic, known = _topic_or_name(service, name)
    sections = (section for feature in service.features for section in feature.topic_sections)
    return render(
        request,
        "topic.html",
        topic=topic,
        known=known,
        built_in=is_built_in(topic.name),
        matrix=topic_matrix(service.catalog, topic.name, PAGE_SIZE, offset),
        offset=offset,
        page_size=PAGE_SIZE,
        warnings=warnings,
        sections=render_sections(service, sections, topic, topic=topic, request=request),
    )


def _edit_page(
    request: Request, name: str, text: str, error: FormscoutError | None = None
) -> Response:
    built_in = is_built_in(name)
    return render(request, "topic_edit.html", error, name=name, text=text, built_in=built_in)


FEATURE = Feature(routers=(api, pages), navigation=(NavLink("Topics", "/topics", 10),))
