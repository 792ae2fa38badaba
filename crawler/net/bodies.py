"""Decompressing a body, and the limit on its size, which holds after decompression too."""

import struct
import zlib
from contextlib import suppress

import brotli

from crawler.errors import FetchError, RefusedError
from crawler.settings import Settings, variable

ACCEPT_ENCODING = "gzip, deflate, br"
GZIP_MAGIC = b"\x1f\x8b"

_GZIP_OR_ZLIB, _NO_WRAPPER = 32 + zlib.MAX_WBITS, -zlib.MAX_WBITS
_GZIP_MEMBERS = 1000


def check_size(size: int, url: str, settings: Settings) -> None:
    if size > settings.max_body_bytes:
        limit = f"{settings.max_body_bytes:,} bytes ({variable('max_body_bytes')})"
        raise RefusedError("too-large", f"{url} is larger than {limit}.")


def decompress(body: bytes, coding: str, url: str, limit: int) -> bytes:
    """Stops just past `limit` bytes. Like a browser, it ignores a coding that it does not know."""
    if not body or coding not in ("br", "deflate", "gzip", "x-gzip", "zstd"):
        return body
    with suppress(zlib.error, brotli.error):
        content, whole = _unbrotli(body, limit) if coding == "br" else _inflate(body, limit)
        if whole or len(content) > limit:
            return content
    raise FetchError("bad-reply", f"{url} is packed as {coding}, and cannot be unpacked.")


def _unbrotli(body: bytes, limit: int) -> tuple[bytes, bool]:
    unpacker = brotli.Decompressor()
    return unpacker.process(body, output_buffer_limit=limit + 1), unpacker.is_finished()


def _inflate(body: bytes, limit: int) -> tuple[bytes, bool]:
    """Servers send deflate with no wrapper, and gzip with no trailer or with bytes after it."""
    wrapped = body.startswith(GZIP_MAGIC) or int.from_bytes(body[:2]) % 31 == 0  # RFC 1950
    content = bytearray()
    for _ in range(_GZIP_MEMBERS):
        inflater = zlib.decompressobj(_GZIP_OR_ZLIB if wrapped else _NO_WRAPPER)
        content += (part := inflater.decompress(body, limit + 1 - len(content)))
        if not inflater.eof and len(content) <= limit:  # whole, if the right trailer would end it
            inflater.decompress(struct.pack("<II", zlib.crc32(part), len(part)), 1)
        if len(content) > limit or not (body := inflater.unused_data).startswith(GZIP_MAGIC):
            return bytes(content), inflater.eof
    return bytes(content), False
