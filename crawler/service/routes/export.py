"""A search's matches as a download."""

from collections.abc import Generator
from contextlib import closing
from typing import Annotated

from fastapi import Query
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from crawler.exports.formats import FORMATS
from crawler.operations.export import Export
from crawler.service.feature import Feature, TheService
from crawler.service.filters import Filters
from crawler.service.rest import api_router

api = api_router("Forms")

_CHUNK = 64 * 1024  # each chunk costs a hop between threads
_MEDIA_TYPES: dict[str, object] = {
    each.media_type.partition(";")[0]: {"schema": {}} for each in FORMATS.values()
}


class _Download(StreamingResponse):
    def __init__(self, export: Export) -> None:
        self._chunks = _chunks(export)
        name = f'attachment; filename="forms{export.format.suffix}"'
        super().__init__(self._chunks, 200, {"Content-Disposition": name}, export.format.media_type)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # An abandoned download would else keep its connection to the catalog.
        with closing(self._chunks):
            await super().__call__(scope, receive, send)


@api.get("/export", responses={200: {"content": _MEDIA_TYPES, "description": "The export."}})
def export_forms(
    service: TheService,
    query: Filters,
    format: Annotated[str, Query(json_schema_extra={"enum": list(FORMATS)})] = "jsonl",
) -> StreamingResponse:
    """Every match of a search, streamed."""
    return _Download(Export(service.catalog, query, format))


def _chunks(export: Export) -> Generator[bytes, None, None]:
    chunk = bytearray()
    for piece in export.file_text():
        chunk += piece.encode()
        if len(chunk) >= _CHUNK:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


FEATURE = Feature(routers=(api,))
