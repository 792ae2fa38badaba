"""The JSON of contexts, of their links, and of a reader's profile."""

from collections.abc import Iterable

from pydantic import BaseModel, Field

from crawler.addons.contexts.linkbase.model import Context, FiledLink
from crawler.addons.contexts.operations import context_row, link_row
from crawler.addons.contexts.reader.model import Bookmark, Recommendation, Step, Trail
from crawler.exports.rows import timestamp
from crawler.service.rest import Body, Time
from crawler.service.rows import FormRow


class ContextRow(BaseModel):
    id: int
    keywords: list[str]
    size: int = Field(description="The number of its pages.")
    used_at: Time

    @classmethod
    def of(cls, context: Context | None) -> "ContextRow | None":
        return cls(**context_row(context)) if context else None


class FiledPageRow(BaseModel):
    url: str
    title: str


class ContextLinkRow(BaseModel):
    phrase: str
    url: str
    label: str = Field(description="The whole text of the link that it was mined from.")
    strong: bool
    source_url: str
    source_title: str
    context: int | None = Field(description="Null while its page is ungrouped.")
    created_at: Time

    @classmethod
    def all_of(cls, links: Iterable[FiledLink]) -> list["ContextLinkRow"]:
        return [cls(**link_row(link)) for link in links]


class InterestRow(ContextRow):
    active: bool = Field(description="The others are dormant, and bring no recommendations.")
    subscribed: bool


class VisitRow(BaseModel):
    url: str = Field(description="After any redirect.")
    title: str
    private: bool = Field(description="Whether it was read in private mode.")
    context: ContextRow | None = Field(description="In the shared linkbase.")
    interest: ContextRow | None = Field(description="In the reader's own.")
    links: dict[str, list[ContextLinkRow]] = Field(description="For each phrase that is linked.")
    forms: list[FormRow]
    recommendations: list[Recommendation]
    rating: int | None
    bookmarked: bool


class NewsRow(BaseModel):
    subscribed_at: Time
    feed: str = Field(description="Its Atom feed, which needs no sign-in.")
    links: list[ContextLinkRow]
    forms: list[FormRow]


class BookmarkBody(Body):
    url: str
    title: str = Field("", description="The page's own, if it is empty.")
    keywords: list[str] = Field([], description="The page's own, if there are none.")
    category: str = ""
    private_comment: str = ""
    public_comment: str = ""
    public: bool = Field(False, description="In private mode it is always stored as false.")


class BookmarkRow(BaseModel):
    url: str
    title: str
    keywords: list[str]
    category: str
    private_comment: str
    public_comment: str
    public: bool
    created_at: Time

    @classmethod
    def of(cls, bookmark: Bookmark) -> "BookmarkRow":
        return cls.model_validate(vars(bookmark) | {"created_at": timestamp(bookmark.created_at)})


class RatingRow(BaseModel):
    url: str
    value: int
    private: bool = Field(description="Whether it was given in private mode.")
    at: Time


class TrailRow(BaseModel):
    id: int
    name: str
    steps: list[Step]
    saved_at: Time

    @classmethod
    def of(cls, trail: Trail) -> "TrailRow":
        return cls.model_validate(vars(trail) | {"saved_at": timestamp(trail.saved_at)})
