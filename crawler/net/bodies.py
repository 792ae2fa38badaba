"""The limit on a body's size, which holds after decompression too."""

import gzip
import zlib
from io import BytesIO

from crawler.net.messages import FetchError, RefusedError
from crawler.settings import Settings, variable


def check_size(size: int, url: str, settings: Settings) -> None:
    if size > settings.max_body_bytes:
        raise RefusedError(
            "too-large",
            f"{url} is larger than {settings.max_body_bytes:,} bytes "
            f"({variable('max_body_bytes')}).",
        )


def gunzip(body: bytes, url: str, limit: int) -> bytes:
    """Unpack no more than `limit` bytes and one, which shows that there was more."""
    try:
        return gzip.GzipFile(fileobj=BytesIO(body)).read(limit + 1)
    except (OSError, EOFError, zlib.error):
        raise FetchError("bad-reply", f"{url} is damaged gzip.") from None
