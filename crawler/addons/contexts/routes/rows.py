"""The JSON of a reader's profile."""

from pydantic import Field

from crawler.addons.contexts.linkbase.model import ContextRow, FiledLink
from crawler.addons.contexts.reader.model import Recommendation
from crawler.exports.rows import FormRow
from crawler.rows import Row, Time
from crawler.service.rest import Body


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
