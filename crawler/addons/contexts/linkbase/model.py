"""What comes out of a linkbase, as plain data."""

from dataclasses import dataclass
from datetime import datetime

from crawler.addons.contexts.analysis.terms import Vector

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


@dataclass(frozen=True)
class FiledPage:
    url: str
    title: str


@dataclass(frozen=True)
class FiledLink:
    phrase: str
    url: str
    label: str
    strong: bool
    source_url: str
    source_title: str
    context: int | None  # None while its page is ungrouped
    created_at: datetime
