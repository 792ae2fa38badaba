"""The operator's own SearXNG: https://docs.searxng.org/dev/search_api.html"""

from base64 import b64encode
from collections.abc import Iterator
from itertools import count
from urllib.parse import unquote

from ada_url import URL
from pydantic import BaseModel

from crawler.seeding.engines.base import Engine, EngineError, SearchHit


class _SearxResult(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class _SearxResults(BaseModel):
    results: list[_SearxResult]
    unresponsive_engines: list[list[str]] = []  # a name and a reason


class SearXNG(Engine):
    name = "SearXNG"
    url_setting = "searxng_url"
    _empty_replies = 0  # queries in a row that found nothing

    def search(self, words: str) -> Iterator[list[SearchHit]]:
        url = self._base_url().removesuffix("/search") + "/search"
        for page in count(1):
            reply = self._get(url, {"q": words, "format": "json", "pageno": page}, _login(url))
            if reply.status == 403:
                raise EngineError(
                    "It refuses JSON. Add json to search.formats in its settings.yml."
                )
            answer = self._read(reply, _SearxResults)
            if not answer.results:
                if page == 1:
                    self._note_empty(answer.unresponsive_engines)
                return
            self._empty_replies = 0
            yield [
                SearchHit(r.url, r.title or "", r.content or "") for r in answer.results if r.url
            ]

    def _note_empty(self, failures: list[list[str]]) -> None:
        """One of its engines is nearly always down, so one empty reply shows no fault."""
        self._empty_replies += 1
        if failures and self._empty_replies >= min(3, self._settings.max_searches):
            failed = "; ".join(map(": ".join, failures[:5]))
            raise EngineError(f"It finds nothing, and its engines are failing ({failed}).")


def _login(url: str) -> dict[str, str]:
    """A private instance often stands behind a password, given in its URL."""
    parsed = URL(url)
    pair = unquote(f"{parsed.username}:{parsed.password}").encode()
    return {"authorization": f"Basic {b64encode(pair).decode()}"} if parsed.username else {}
