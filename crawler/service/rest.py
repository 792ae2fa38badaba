"""What all of the REST API shares: its routers, its failures and its paging."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, ConfigDict, Field

from crawler.operations.catalog import MAX_OFFSET, MAX_PAGE_SIZE
from crawler.service.rendering import changed_url

Item = TypeVar("Item")

Offset = Annotated[int, Query(ge=0, le=MAX_OFFSET, description="Items to pass over.")]
Find = Callable[[int, int], Sequence[Any]]  # takes a limit and an offset


class Failure(BaseModel):
    detail: str = Field(description="What went wrong, in a sentence.")


class Body(BaseModel):
    """A request's JSON. A key that is not known is refused, never ignored."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Paged(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="The path of the next page, if there is one.")


@dataclass(frozen=True)
class _PageRequest:
    request: Request
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE_SIZE // 2, description="Items on a page.")] = 20
    offset: Offset = 0

    def next(self, more: bool) -> str | None:
        return changed_url(self.request, offset=self.offset + self.limit) if more else None

    def read(self, find: Find) -> Paged[Any]:
        return self._page(find(self.limit + 1, self.offset))

    def cut(self, everything: Sequence[Any]) -> Paged[Any]:
        """From a whole list, where that is short."""
        return self._page(everything[self.offset :])

    def _page(self, items: Sequence[Any]) -> Paged[Any]:
        """From up to `limit + 1` items: the last only shows that another page follows."""
        return Paged(items=list(items[: self.limit]), next=self.next(len(items) > self.limit))


Paging = Annotated[_PageRequest, Depends()]


def one_page(find: Find, size: int, offset: int) -> dict[str, Any]:
    """What a template needs to list one page of `found` items, and its pager."""
    found = find(size + 1, offset)
    return {"found": found[:size], "more": len(found) > size, "offset": offset, "page_size": size}


def api_router(tag: str) -> APIRouter:
    """Routes under /api. A function's name is its operation's ID, so it must be unique."""
    failures: dict[int | str, dict[str, Any]] = {
        "4XX": {"model": Failure, "description": "The request is wrong, or is not allowed."},
        "5XX": {"model": Failure, "description": "The catalog or another site failed."},
    }
    return APIRouter(prefix="/api", tags=[tag], responses=failures)


def page_router() -> APIRouter:
    return APIRouter(include_in_schema=False)
