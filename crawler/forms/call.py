"""The request that a form's script makes, as plain data. Catalogs store it.

Paths into a request are those of `sources.calls.request_tree`, and paths into a reply those of
`records.json_replies`. A new member needs a default.
"""

from dataclasses import dataclass, field
from enum import StrEnum

from crawler.json_paths import JsonPath
from crawler.net.messages import Request


@dataclass(frozen=True)
class Slot:
    """Where a value goes."""

    path: JsonPath
    pieces: tuple[str, ...] = ("", "")  # the value stands between each two
    is_number: bool = False


@dataclass(frozen=True)
class Patch:
    """What else changes in a request."""

    added: tuple[tuple[JsonPath, str], ...] = ()  # each value in JSON
    dropped: tuple[JsonPath, ...] = ()


class Spelling(StrEnum):
    AS_GIVEN = "as-given"
    LOWER_CASE = "lower-case"
    OPTION_TEXT = "option-text"


@dataclass(frozen=True)
class CallParameter:
    """How a field of the form shows in the request, once it is filled in."""

    key: str
    slots: tuple[Slot, ...]  # none for a lone checkbox
    patch: Patch = Patch()
    spelling: Spelling = Spelling.AS_GIVEN
    takes_phrases: bool = True  # false if the script rewrites all but a single word


class PagingBy(StrEnum):
    PAGE = "page"
    OFFSET = "offset"
    CURSOR = "cursor"
    LINK = "link"


@dataclass(frozen=True)
class Turn:
    """One thing that changes from a page's request to the next one's."""

    step: PagingBy
    slot: Slot = Slot(())
    first: int = 0  # of a page or an offset, where the first request has none
    source: JsonPath = ()  # of a cursor or a link, in the reply


@dataclass(frozen=True)
class Token:
    """A value of the request that the form's page gives out anew."""

    path: JsonPath
    after: str  # the text before it, in the page or its `Set-Cookie`


@dataclass(frozen=True)
class RowShape:
    """What the page makes of a row of the reply."""

    names: tuple[tuple[JsonPath, str], ...] = ()  # headings for values that have no keys
    title: JsonPath | None = None
    link: Slot | None = None


@dataclass(frozen=True)
class Call:
    request: Request = field(repr=False)  # with nothing filled in; it may hold a key
    headers: tuple[tuple[str, str], ...] = field(repr=False)
    parameters: tuple[CallParameter, ...]  # the main box first
    records: JsonPath
    shape: RowShape = RowShape()
    total: JsonPath | None = None
    turns: tuple[Turn, ...] = ()
    turn_patch: Patch = Patch()
    has_more: tuple[JsonPath, bool] | None = None  # a flag, and its value while there is more
    page_size: int = 0  # of a page that had another after it, if one was seen
    empty_reply: str = ""  # the signature of its reply to nonsense, if that has no list
    needs_words: bool = False
    needs_page: bool = False  # for cookies or tokens
    tokens: tuple[Token, ...] = ()
