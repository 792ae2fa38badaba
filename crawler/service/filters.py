"""The parameters that choose forms, the same for the front page, the API and exports."""

from typing import Annotated, Literal

import fastapi
from fastapi import Depends

from crawler.catalog.conditions import MAX_ATTRIBUTES, MAX_QUERY_LENGTH
from crawler.catalog.model import Query, Status


def _query(
    q: Annotated[
        str, fastapi.Query(max_length=MAX_QUERY_LENGTH, description="Words, or their synonyms.")
    ] = "",
    topic: str = "",
    attribute: Annotated[
        tuple[str, ...],
        fastapi.Query(max_length=MAX_ATTRIBUTES, description="A form must ask for each."),
    ] = (),
    site: Annotated[str, fastapi.Query(description="A host, with its port if it has one.")] = "",
    status: Literal[Status, "all"] = "live",
    queryable: bool | None = None,
) -> Query:
    return Query(q, topic or None, attribute, site or None, status, queryable)


Filters = Annotated[Query, Depends(_query)]
