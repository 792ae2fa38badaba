"""A search's matches as a download."""

from typing import Annotated

from fastapi import Query
from fastapi.responses import StreamingResponse

from crawler.exports.formats import FORMATS
from crawler.operations.export import Export
from crawler.service.downloads import Download
from crawler.service.feature import Feature, TheService
from crawler.service.filters import Filters
from crawler.service.rest import api_router

api = api_router("Forms")

_MEDIA_TYPES: dict[str, object] = {
    each.media_type.partition(";")[0]: {"schema": {}} for each in FORMATS.values()
}


@api.get("/export", responses={200: {"content": _MEDIA_TYPES, "description": "The export."}})
def export_forms(
    service: TheService,
    query: Filters,
    format: Annotated[str, Query(json_schema_extra={"enum": list(FORMATS)})] = "jsonl",
) -> StreamingResponse:
    """Every match of a search, streamed."""
    export = Export(service.catalog, query, format)
    return Download("forms", export.format, export.text())


FEATURE = Feature(routers=(api,))
