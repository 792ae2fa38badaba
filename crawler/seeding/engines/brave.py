"""Brave's Web Search API: https://api-dashboard.search.brave.com/documentation"""

import re
from collections.abc import Iterator
from html import unescape

from pydantic import BaseModel, ValidationError

from crawler.net.messages import Reply
from crawler.seeding.engines.base import Engine, EngineError, SearchHit
from crawler.settings import variable

_PATH = "/res/v1/web/search"
_RESULTS_A_PAGE = 20  # the most that it gives
_PAGES = 10  # `offset` counts pages, from 0 to 9


class _BraveResult(BaseModel):
    url: str
    title: str = ""
    description: str | None = None


class _Web(BaseModel):
    results: list[_BraveResult] = []


class _BraveQuery(BaseModel):
    more_results_available: bool | None = None


class _BraveResults(BaseModel):
    query: _BraveQuery | None
    web: _Web | None = None  # left out when nothing was found


class _BraveError(BaseModel):
    code: str


class _BraveFailure(BaseModel):
    error: _BraveError


class Brave(Engine):
    name = "Brave"
    url_setting = "brave_url"

    def search(self, words: str) -> Iterator[list[SearchHit]]:
        url = self._base_url().removesuffix(_PATH) + _PATH
        key = {"x-subscription-token": self._settings.brave_key}
        options = {"count": _RESULTS_A_PAGE, "text_decorations": "false", "spellcheck": "false"}
        for page in range(_PAGES):
            reply = self._get(url, {"q": words, "offset": page, **options}, key)
            if _is_out_of_quota(reply):
                raise EngineError("The plan's quota is used up.")
            if reply.status in (401, 403) or "TOKEN" in _error_code(reply):
                raise EngineError(f"It does not accept the key in {variable('brave_key')}.")
            answer = self._read(reply, _BraveResults)
            if not (answer.web and answer.web.results):
                return
            yield [
                SearchHit(result.url, unescape(result.title), unescape(result.description or ""))
                for result in answer.web.results
            ]
            if not (answer.query and answer.query.more_results_available):
                return

    def _is_busy(self, reply: Reply) -> bool:
        return super()._is_busy(reply) and not _is_out_of_quota(reply)


def _is_out_of_quota(reply: Reply) -> bool:
    """A 429 means too many in this second, or in this month."""
    if reply.status != 429:
        return reply.status == 402
    # Each header lists the second's figure, then the month's. A limit of 0 is no limit.
    limit, left = (
        re.findall(r"\d+", reply.headers.get(f"x-ratelimit-{name}", ""))[1:2]
        for name in ("limit", "remaining")
    )
    return _error_code(reply) == "QUOTA_LIMITED" or (left == ["0"] and limit != ["0"])


def _error_code(reply: Reply) -> str:
    try:
        return _BraveFailure.model_validate_json(reply.body).error.code
    except ValidationError:
        return ""
