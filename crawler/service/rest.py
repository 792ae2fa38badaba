"""Routers, and reading a route's input: its body or form, its filters and its paging."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Literal, TypeVar, get_origin

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from crawler.catalog import model
from crawler.catalog.conditions import MAX_ATTRIBUTES, MAX_QUERY_LENGTH
from crawler.catalog.schema import MAX_ID
from crawler.errors import InputError
from crawler.operations.catalog import MAX_OFFSET, MAX_PAGE_SIZE
from crawler.service.rendering import changed_url

Item = TypeVar("Item")

Offset = Annotated[int, Query(ge=0, le=MAX_OFFSET, description="Items to pass over.")]
AnyId = Annotated[int | None, Query(ge=1, le=MAX_ID)]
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


async def _typed(request: Request) -> dict[str, str]:
    async with request.form(max_files=0) as form:
        return {name: str(value) for name, value in form.items()}


Typed = Annotated[Mapping[str, str], Depends(_typed)]
Kind = TypeVar("Kind", bound=Body)


def read_typed(kind: type[Kind], typed: Mapping[str, str], **given: object) -> Kind:
    """Read a page's form as the body that the API takes for the same job.

    An empty box is left to its default. A list is typed with spaces or lines between.
    """
    values: dict[str, object] = {}
    for name, field in kind.model_fields.items():
        if text := typed.get(name, "").strip():
            is_list = get_origin(field.annotation) is list
            values[name] = re.split(r"[,;]?\s+", text.rstrip(",;")) if is_list else text
    try:
        return kind.model_validate(values | given, strict=False)
    except ValidationError as error:
        problem = error.errors()[0]
        label = str(problem["loc"][0]).replace("_", " ").capitalize()
        raise InputError(f"{label}: {problem['msg']}.") from None


def _query(
    q: Annotated[
        str, Query(max_length=MAX_QUERY_LENGTH, description="Words, or their synonyms.")
    ] = "",
    topic: str = "",
    attribute: Annotated[
        tuple[str, ...],
        Query(max_length=MAX_ATTRIBUTES, description="A form must ask for each."),
    ] = (),
    site: Annotated[str, Query(description="A host, with its port if it has one.")] = "",
    status: Literal[model.Status, "all"] = "live",
    queryable: bool | None = None,
) -> model.Query:
    """The parameters that choose forms, the same for the front page, the API and exports."""
    return model.Query(q, topic or None, attribute, site or None, status, queryable)


Filters = Annotated[model.Query, Depends(_query)]
