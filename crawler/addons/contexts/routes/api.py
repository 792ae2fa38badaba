"""A reader's profile for programs, as JSON."""

from functools import partial
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field

from crawler.addons.contexts.analysis.display import LinkTargets
from crawler.addons.contexts.linkbase.model import ContextRow, FiledLink
from crawler.addons.contexts.reader import (
    accounts,
    bookmarking,
    interests,
    liking,
    profile,
    reading,
    trails,
)
from crawler.addons.contexts.reader.model import Bookmark, Reader, Recommendation, Trail
from crawler.addons.contexts.routes.common import HASHES_A_PASSWORD, TheFetcher, address
from crawler.attributes.topics import phrase_list
from crawler.catalog.conditions import site_named
from crawler.errors import InputError, NotFoundError
from crawler.exports.rows import FormRow
from crawler.rows import Row, Time
from crawler.service.feature import TheService
from crawler.service.rendering import changed_url, own_origin
from crawler.service.rest import Body, Offset, Paged, Paging, api_router
from crawler.service.waiting import waits_on

api = api_router("Reader")

_UNSHOWN = LinkTargets(of_page=str, of_phrase=str, allows_image=lambda _: False)
_CHALLENGE = {"WWW-Authenticate": "Bearer"}
_bearer = HTTPBearer(scheme_name="token", auto_error=False)
_fetches_url = waits_on(lambda body, **_: site_named(body.url) or "")


class InterestRow(ContextRow):
    active: bool = Field(description="The others are dormant, and bring no recommendations.")
    subscribed: bool


class VisitRow(Row):
    url: str = Field(description="After any redirect.")
    title: str
    private: bool = Field(description="Whether it was read in private mode.")
    context: ContextRow | None = Field(description="In the shared linkbase.")
    interest: ContextRow | None = Field(description="In the reader's own.")
    links: dict[str, list[FiledLink]] = Field(description="For each phrase that is linked.")
    forms: list[FormRow]
    recommendations: list[Recommendation]
    rating: int | None
    bookmarked: bool


class NewsRow(Row):
    subscribed_at: Time
    feed: str = Field(description="Its Atom feed, which needs no sign-in.")
    links: list[FiledLink]
    forms: list[FormRow]
    next: str | None = Field(description="The path of the next page, which may be empty.")


class BookmarkBody(Body):
    url: str
    title: str = Field("", description="The page's own, if it is empty.")
    keywords: list[str] = Field([], description="The page's own, if there are none.")
    category: str = ""
    private_comment: str = ""
    public_comment: str = ""
    public: bool = Field(False, description="In private mode it is always stored as false.")


class BookmarkRow(Row):
    url: str
    title: str
    keywords: list[str]
    category: str
    private_comment: str
    public_comment: str
    public: bool
    created_at: Time


class RatingRow(Row):
    url: str
    value: int
    private: bool = Field(description="Whether it was given in private mode.")
    at: Time


class ReaderCredentials(Body):
    name: str
    password: str


class ReaderSession(BaseModel):
    token: str = Field(description="The bearer token for /api/reader, and for nothing else.")


class ReaderMode(Body):
    private: bool


class PageToVisit(Body):
    url: str


class RatingBody(Body):
    url: str
    value: int = Field(ge=1, le=5, description="From bad to excellent.")


class TrailName(Body):
    name: str


def _token(given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str:
    return given.credentials if given else ""


Token = Annotated[str, Depends(_token)]


def _holder(service: TheService, token: Token) -> Reader:
    if reader := accounts.reader_in_session(service.catalog, token):
        return reader
    raise HTTPException(401, "Send a reader's token, from `POST /api/reader/session`.", _CHALLENGE)


TokenReader = Annotated[Reader, Depends(_holder)]


@api.post(
    "/reader/session",
    status_code=201,
    dependencies=HASHES_A_PASSWORD,
    openapi_extra={"security": []},
)
def start_reader_session(
    service: TheService, body: ReaderCredentials | None = None
) -> ReaderSession:
    """Sign in as a reader."""
    if body is None:
        raise HTTPException(401, "Send a reader's `name` and `password`.", _CHALLENGE)
    try:
        return ReaderSession(token=accounts.sign_in(service.catalog, body.name, body.password))
    except InputError as error:
        raise HTTPException(401, str(error), _CHALLENGE) from error


@api.delete("/reader/session", status_code=204)
def end_reader_session(service: TheService, _: TokenReader, token: Token) -> None:
    """Sign out."""
    accounts.sign_out(service.catalog, token)


@api.get("/reader/mode")
def get_reader_mode(reader: TokenReader) -> ReaderMode:
    """Whether the account is in private mode."""
    return ReaderMode(private=reader.private)


@api.put("/reader/mode")
def put_reader_mode(service: TheService, reader: TokenReader, body: ReaderMode) -> ReaderMode:
    """Turn private mode on or off, for all of the account's sessions."""
    profile.set_private(service.catalog, reader, body.private)
    return body


@api.post("/reader/visits")
@_fetches_url
def visit_page(fetcher: TheFetcher, reader: TokenReader, body: PageToVisit) -> VisitRow:
    """Fetch a page, and give its context and links. It counts as a visit."""
    page = reading.open_page(fetcher, reader, body.url, lambda *_: _UNSHOWN)
    links = reading.links_on(fetcher.catalog, reader, page)
    forms = list(map(FormRow.of_entry, page.forms))
    return VisitRow.of(
        page, **vars(page.placement), private=reader.private, links=links, forms=forms
    )


@api.get("/reader/interests")
def list_interests(service: TheService, reader: TokenReader, paging: Paging) -> Paged[InterestRow]:
    """The latest to be used come first."""
    find = partial(interests.list_interests, service.catalog, reader)
    return paging.read(
        lambda *window: [InterestRow.of(i, **vars(i.context)) for i in find(*window)]
    )


@api.put("/reader/interests/{interest_id}/subscription", status_code=204)
def subscribe(service: TheService, reader: TokenReader, interest_id: int) -> None:
    """Subscribe to an interest's new links and forms."""
    interests.set_subscribed(service.catalog, reader, interest_id, True)


@api.delete("/reader/interests/{interest_id}/subscription", status_code=204)
def unsubscribe(service: TheService, reader: TokenReader, interest_id: int) -> None:
    """End a subscription, and its feed."""
    interests.set_subscribed(service.catalog, reader, interest_id, False)


@api.get("/reader/interests/{interest_id}/news")
def get_news(
    request: Request, service: TheService, reader: TokenReader, interest_id: int, offset: Offset = 0
) -> NewsRow:
    """The links and forms that came since the reader subscribed, newest first."""
    size = interests.NEWS_ON_A_PAGE
    news = interests.news_of(service.catalog, reader.id, interest_id, size, offset)
    if news.subscription is None:
        raise NotFoundError(f"You have not subscribed to interest {interest_id}.")
    since = news.subscription.created_at
    return NewsRow(
        subscribed_at=since,
        feed=own_origin(request) + address(f"/feeds/{news.subscription.token}.atom"),
        links=news.links_since(since),
        forms=list(map(FormRow.of_entry, news.forms_since(since))),
        next=changed_url(request, offset=offset + size) if news.more else None,
    )


@api.get("/reader/recommendations")
def list_recommendations(
    service: TheService, reader: TokenReader, paging: Paging
) -> Paged[Recommendation]:
    """Other readers' public bookmarks that fit the active interests."""
    wanted = paging.offset + paging.limit + 1
    return paging.cut(interests.recommend(service.catalog, reader, wanted))


@api.get("/reader/bookmarks")
def list_bookmarks(
    service: TheService, reader: TokenReader, paging: Paging, q: str = ""
) -> Paged[BookmarkRow]:
    """Those that have all the words of `q`, newest first."""
    return paging.read(partial(bookmarking.find_bookmarks, service.catalog, reader, q))


@api.put("/reader/bookmarks")
@_fetches_url
def put_bookmark(fetcher: TheFetcher, reader: TokenReader, body: BookmarkBody) -> BookmarkRow:
    """Add or replace the bookmark of a URL."""
    bookmark = Bookmark(
        **body.model_dump(exclude={"keywords"}), keywords=phrase_list(body.keywords)
    )
    return BookmarkRow.of(bookmarking.save_bookmark(fetcher, reader, bookmark))


@api.delete("/reader/bookmarks", status_code=204)
def remove_bookmark(service: TheService, reader: TokenReader, url: str) -> None:
    """Delete the bookmark of a URL, if there is one."""
    bookmarking.remove_bookmark(service.catalog, reader, url)


@api.get("/reader/ratings")
def list_ratings(service: TheService, reader: TokenReader, paging: Paging) -> Paged[RatingRow]:
    """Newest first."""
    return paging.cut(liking.list_ratings(service.catalog, reader))


@api.put("/reader/ratings", status_code=204)
@_fetches_url
def put_rating(fetcher: TheFetcher, reader: TokenReader, body: RatingBody) -> None:
    """Rate a page. From 4 up, the reader is taken to like it."""
    liking.give_opinion(fetcher, reader, body.url, "rating", body.value)


@api.delete("/reader/ratings", status_code=204)
def remove_rating(fetcher: TheFetcher, reader: TokenReader, url: str) -> None:
    """Take back the rating of a URL, if there is one."""
    liking.give_opinion(fetcher, reader, url, "rating", None)


@api.get("/reader/trails")
def list_trails(service: TheService, reader: TokenReader, paging: Paging) -> Paged[Trail]:
    """The saved trails, newest first."""
    return paging.cut(trails.list_trails(service.catalog, reader))


@api.post("/reader/trails", status_code=201)
def add_trail(service: TheService, reader: TokenReader, body: TrailName) -> Trail:
    """Save the current trail under a name, and start another."""
    return trails.save_trail(service.catalog, reader, body.name)


@api.delete("/reader/trails/{trail_id}", status_code=204)
def remove_trail(service: TheService, reader: TokenReader, trail_id: int) -> None:
    """Delete a saved trail."""
    trails.delete_trail(service.catalog, reader, trail_id)
