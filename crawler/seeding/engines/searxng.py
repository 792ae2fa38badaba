"""The operator's own SearXNG: https://docs.searxng.org/dev/search_api.html"""

from base64 import b64encode
from collections.abc import Iterator
from itertools import count
from urllib.parse import unquote

from ada_url import URL
from pydantic import BaseModel

from crawler.errors import FetchError
from crawler.net.messages import Reply
from crawler.seeding.engines.base import Engine, EngineError, SearchHit

# Its limiter turns away a request that takes no HTML or names no language. `*` names no preference.
_HEADERS = {"accept": "application/json, text/html;q=0.1", "accept-language": "*"}
_LIMITER = (
    "Its limiter allows four JSON searches an hour: add this machine's address to pass_ip in its"
    " limiter.toml, or turn off server.limiter."
)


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
            asked = {"q": words, "format": "json", "pageno": page}
            reply = self._get(url, asked, _HEADERS | _login(url))
            if _is_limited(reply):
                raise EngineError(f"It limits our requests (status 429). {_LIMITER}")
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

    def _is_busy(self, reply: Reply) -> bool:
        return super()._is_busy(reply) and not _is_limited(reply)

    def _explain(self, error: FetchError) -> str:
        advice = super()._explain(error)
        if error.kind == "too-many-redirects":  # as the limiter does to a client that it suspects
            return f"{advice} If that is right, its limiter may be the cause. {_LIMITER}"
        return advice

    def _note_empty(self, failures: list[list[str]]) -> None:
        """One of its engines is nearly always down, so one empty reply shows no fault."""
        self._empty_replies += 1
        if failures and self._empty_replies >= min(3, self._settings.max_searches):
            failed = "; ".join(map(": ".join, failures[:5]))
            raise EngineError(f"It finds nothing, and its engines are failing ({failed}).")


def _is_limited(reply: Reply) -> bool:
    """The limiter names no time to come back, and counts each further try against us."""
    return reply.status == 429 and "retry-after" not in reply.headers


def _login(url: str) -> dict[str, str]:
    """A private instance often stands behind a password, given in its URL."""
    parsed = URL(url)
    pair = unquote(f"{parsed.username}:{parsed.password}").encode()
    return {"authorization": f"Basic {b64encode(pair).decode()}"} if parsed.username else {}
