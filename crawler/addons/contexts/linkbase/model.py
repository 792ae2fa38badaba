"""What comes out of a linkbase, as plain data."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import Field

from crawler.addons.contexts.analysis.terms import Vector
from crawler.rows import Row, Time

SHARED = 0  # the owner of the linkbase that all readers use


@dataclass(frozen=True)
class Context:
    """A group of pages. In a reader's own linkbase it is an interest."""

    id: int
    size: int
    keywords: tuple[str, ...]
    vector: Vector
    used_at: datetime
    stamp: str

    @property
    def name(self) -> str:
        return ", ".join(self.keywords[:3]) or "Pages without words"


class ContextRow(Row):
    id: int
    keywords: list[str]
    size: int = Field(description="The number of its pages.")
    used_at: Time


@dataclass(frozen=True)
class FiledPage:
    url: str
    title: str


class FiledLink(Row):
    phrase: str
    url: str
    label: str = Field(description="The whole text of the link that it was mined from.")
    strong: bool
    source_url: str
    source_title: str
    context: int | None = Field(description="Null while its page is ungrouped.")
    created_at: Time
