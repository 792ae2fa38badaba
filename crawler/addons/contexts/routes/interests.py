"""A reader's interests, their subscriptions, and the topics made of them."""

from functools import partial
from typing import Annotated
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

from fastapi import Form, Request, Response
from pydantic import AwareDatetime

from crawler.addons.contexts.linkbase.model import FiledLink
from crawler.addons.contexts.reader import interests
from crawler.addons.contexts.routes.common import TheReader, address, show
from crawler.attributes.topics import topic_to_text
from crawler.catalog.model import Entry
from crawler.catalog.schema import now
from crawler.exports.atom import MEDIA_TYPE, AtomEntry, write_feed
from crawler.service.feature import TheService
from crawler.service.rendering import go_to, own_origin
from crawler.service.rest import Offset, one_page, page_router

pages = page_router()

_PAGE_SIZE = 60


@pages.get("/read/interests")
def interests_page(
    request: Request, service: TheService, reader: TheReader, offset: Offset = 0
) -> Response:
    found = one_page(partial(interests.list_interests, service.catalog, reader), _PAGE_SIZE, offset)
    return show(request, reader, "interests", **found)


@pages.get("/read/interests/{interest_id}")
def interest_page(
    request: Request,
    service: TheService,
    reader: TheReader,
    interest_id: int,
    offset: Offset = 0,
    since: AwareDatetime | None = None,
) -> Response:
    """What came since the last visit is marked. `since` carries that time to the next page."""
    opened_at, size = now(), interests.NEWS_ON_A_PAGE
    news = interests.news_of(service.catalog, reader.id, interest_id, size, offset)
    if subscription := news.subscription:
        since = since or subscription.seen_at or subscription.created_at
        if not offset:
            interests.mark_seen(service.catalog, subscription, opened_at)
    new = [*news.links_since(since), *news.forms_since(since)] if since else []
    paging = {"offset": offset, "page_size": size, "since": since and since.isoformat()}
    return show(
        request, reader, "interest", news=news, new=new, origin=own_origin(request), **paging
    )


@pages.post("/read/interests/{interest_id}/subscription")
def set_subscription(
    service: TheService, reader: TheReader, interest_id: int, wanted: Annotated[bool, Form()]
) -> Response:
    is_left = interests.set_subscribed(service.catalog, reader, interest_id, wanted)
    return go_to(address(f"/interests/{interest_id}" if is_left else "/interests"))


@pages.get("/read/interests/{interest_id}/topic.toml")
def interest_topic(service: TheService, reader: TheReader, interest_id: int) -> Response:
    topic = interests.interest_as_topic(service.catalog, reader, interest_id)
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(topic.name)}.toml"}
    return Response(topic_to_text(topic), headers=headers, media_type="application/toml")


@pages.get("/read/feeds/{token}.atom")
def subscription_feed(request: Request, service: TheService, token: str) -> Response:
    news = interests.subscribed_news(service.catalog, token)
    origin, interest = own_origin(request), news.interest
    entries = [*(_link_entry(link, origin) for link in news.links), *map(_form_entry, news.forms)]
    entries.sort(key=lambda entry: entry.at, reverse=True)
    url = origin + address(f"/feeds/{token}.atom")
    feed = write_feed(uuid5(NAMESPACE_URL, url).urn, url, interest.name, entries, interest.used_at)
    return Response(feed, media_type=MEDIA_TYPE)


def _link_entry(link: FiledLink, origin: str) -> AtomEntry:
    """It opens in the reader."""
    key, opened = f"link:{link.url}", origin + address("/page", url=link.url)
    summary = f"A link for “{link.phrase}”, found on {link.source_title or link.source_url}"
    return AtomEntry(key, link.label, link.created_at, opened, link.url, ["link"], summary)


def _form_entry(entry: Entry) -> AtomEntry:
    title, url = f"Search form: {entry.title or entry.site}", entry.reading.form.page_url
    asks = ", ".join(attribute.name for attribute in entry.reading.attributes)
    summary = f"It asks for {asks or 'nothing'}."
    return AtomEntry(f"form:{entry.id}", title, entry.first_seen, url, url, ["form"], summary)
