"""An export as a download, made while it is sent."""

from collections.abc import Generator, Iterable
from contextlib import closing
from typing import Any

from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from crawler.exports.formats import FORMATS, Format
from crawler.text import encoded

_CHUNK = 64 * 1024  # each chunk costs a hop between threads


class Download(StreamingResponse):
    """An export, made while it is sent. The format adds a suffix to `name`, and its file mark."""

    def __init__(self, name: str, chosen: Format, pieces: Iterable[str | bytes]) -> None:
        self._chunks = _chunks(chosen.file_mark, pieces)
        headers = {"Content-Disposition": f'attachment; filename="{name}{chosen.suffix}"'}
        super().__init__(self._chunks, 200, headers, chosen.media_type)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Without this, an abandoned download would keep its connection to the catalog.
        with closing(self._chunks):
            await super().__call__(scope, receive, send)


def download_responses(formats: Iterable[str]) -> dict[int | str, dict[str, Any]]:
    """How OpenAPI describes a `Download` in one of these formats."""
    types = (FORMATS[name].media_type.partition(";")[0] for name in formats)
    return {
        200: {"content": {each: {"schema": {}} for each in types}, "description": "The export."}
    }


def _chunks(mark: str, pieces: Iterable[str | bytes]) -> Generator[bytes, None, None]:
    chunk = bytearray(mark.encode())
    for piece in encoded(pieces):
        chunk += piece
        if len(chunk) >= _CHUNK:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)
