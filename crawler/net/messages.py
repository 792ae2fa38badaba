"""A request, a reply, and the ways in which one fails to bring the other."""

from collections.abc import Mapping
from dataclasses import dataclass

from crawler.errors import FormscoutError


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    body: str | None = None
    content_type: str | None = None


@dataclass(frozen=True)
class Reply:
    url: str  # after redirects
    status: int
    headers: Mapping[str, str]  # names in lower case
    body: bytes


class FetchError(FormscoutError):
    """A page was not got. `kind` is a short name that such failures are counted under."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class RefusedError(FetchError):
    """One of our own rules or limits said no, so trying again would change nothing."""
