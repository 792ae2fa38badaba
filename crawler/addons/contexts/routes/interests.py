"""A reader's interests, their subscriptions, and the topics made of them."""

from typing import Annotated
from urllib.parse import quote

from fastapi import Form, Request, Response

from crawler.addons.contexts.reader import interests
from crawler.addons.contexts.reader.news import news_feed
from crawler.addons.contexts.routes.common import show
from crawler.addons.contexts.routes.sessions import TheReader, address, own_origin
from crawler.attributes.topics import topic_to_text
from crawler.exports.atom import MEDIA_TYPE
from crawler.service.feature import TheService
from crawler.service.rendering import go_to
from crawler.service.rest import Offset, page_router

pages = page_router()

_PAGE_SIZE = 60


@pages.get("/read/interests")
def interests_page(
    request: Request, service: TheService, reader: TheReader, offset: Offset = 0
) -> Response:
    found = interests.list_interests(service.catalog, reader, _PAGE_SIZE + 1, offset)
    return show(request, reader, "interests", interests=found, offset=offset, size=_PAGE_SIZE)


@pages.get("/read/interests/{interest_id}")
def interest_page(
    request: Request, service: TheService, reader: TheReader, interest_id: int
) -> Response:
    news = interests.news_of(service.catalog, reader.id, interest_id)
    origin = own_origin(request)
    return show(request, reader, "interest", news=news, origin=origin)


@pages.post("/read/interests/{interest_id}/subscription")
def set_subscription(
    service: TheService, reader: TheReader, interest_id: int, wanted: Annotated[bool, Form()]
) -> Response:
    interests.set_subscribed(service.catalog, reader, interest_id, wanted)
    return go_to(address(f"/interests/{interest_id}"))


@pages.get("/read/interests/{interest_id}/topic.toml")
def interest_topic(service: TheService, reader: TheReader, interest_id: int) -> Response:
    topic = interests.interest_as_topic(service.catalog, reader, interest_id)
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(topic.name)}.toml"}
    return Response(topic_to_text(topic), headers=headers, media_type="application/toml")


@pages.get("/read/feeds/{token}.atom")
def subscription_feed(request: Request, service: TheService, token: str) -> Response:
    news = interests.subscribed_news(service.catalog, token)
    origin = own_origin(request)
    feed = news_feed(
        news.interest,
        news.links,
        news.forms,
        origin + address(f"/feeds/{token}.atom"),
        lambda url: origin + address("/page", url=url),
    )
    return Response(feed, media_type=MEDIA_TYPE)
