"""A reader and their activity, as plain data."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from crawler.catalog.schema import now
from crawler.rows import Time

OpinionKind = Literal["rating", "relevance"]  # from 1 to 5; and of a search's result, 0 or 1


@dataclass(frozen=True)
class Reader:
    id: int
    name: str
    private: bool  # whether they are in private mode now
    repeat_visits: int  # how many visits show an interest in a page
    trail_since: datetime
    reopened_trail: int | None
    created_at: datetime
    has_password: bool


@dataclass(frozen=True)
class Bookmark:
    url: str
    title: str = ""
    keywords: tuple[str, ...] = ()
    category: str = ""
    private_comment: str = ""
    public_comment: str = ""
    public: bool = False
    unread: bool = False  # imported, and its page not yet asked for
    created_at: datetime = field(default_factory=now)

    @property
    def page_url(self) -> str:
        """Several bookmarks may name places on one page."""
        return self.url.partition("#")[0]


@dataclass(frozen=True)
class Recommendation:
    """All that other readers see of a public bookmark."""

    url: str
    title: str
    comment: str
    reader: str


@dataclass(frozen=True)
class Opinion:
    url: str
    kind: OpinionKind
    value: int
    private: bool
    at: datetime = field(default_factory=now)


@dataclass(frozen=True)
class PageVisit:
    url: str
    title: str
    private: bool
    at: datetime = field(default_factory=now)


@dataclass(frozen=True)
class Step:
    url: str
    title: str


@dataclass(frozen=True)
class Trail:
    id: int
    name: str
    steps: tuple[Step, ...]
    saved_at: Time


@dataclass(frozen=True)
class Subscription:
    token: str
    reader_id: int
    interest_id: int
    created_at: datetime
    seen_at: datetime | None  # when the reader last opened the interest's page
