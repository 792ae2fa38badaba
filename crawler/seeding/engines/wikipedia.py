"""The sites that Wikipedia's articles link to: https://www.mediawiki.org/wiki/API:Extlinks"""

import re
import time
from collections.abc import Iterator, Mapping

from pydantic import BaseModel, Field

from crawler.net.messages import Reply
from crawler.net.politeness import LONGEST_BACK_OFF, retry_after
from crawler.seeding.engines.base import Engine, EngineError, SearchHit
from crawler.settings import variable

_ARTICLES_A_PAGE = 10
_LINKS = {
    "action": "query",
    "format": "json",
    "formatversion": 2,
    "maxlag": 5,  # what the API's etiquette asks of a job that nobody is waiting for
    "prop": "extlinks",
    "ellimit": "max",
    "elexpandurl": 1,
}
# Most of an article's links are citations. A site that it is about is linked at or near its top.
_NEAR_THE_TOP = re.compile(r"https?://[^/?#]+(/[\w~-]{0,24}(\.html?|\.php|\.aspx?|/)?)?(#.*)?")


class _ExternalLink(BaseModel):
    url: str


class _Article(BaseModel):
    title: str = ""
    index: int = 0  # its rank in a search
    extlinks: list[_ExternalLink] = []


class _Articles(BaseModel):
    pages: list[_Article] = []


class _WikipediaError(BaseModel):
    code: str
    info: str = ""


class _Answer(BaseModel):
    query: _Articles = _Articles()  # left out when nothing was found
    error: _WikipediaError | None = None
    more: dict[str, str | int] | None = Field(None, alias="continue")


class Wikipedia(Engine):
    name = "Wikipedia"
    url_setting = "wikipedia_url"

    def search(self, words: str) -> Iterator[list[SearchHit]]:
        articles = {"gsrsearch": words, "gsrwhat": "text", "gsrlimit": _ARTICLES_A_PAGE}
        return self._links({"generator": "search", **articles})

    def reverse_search(self, host: str) -> Iterator[list[SearchHit]]:
        articles = {"geuquery": f"*.{host}", "geunamespace": 0, "geulimit": _ARTICLES_A_PAGE}
        return self._links({"generator": "exturlusage", **articles})

    def _links(self, articles: Mapping[str, object]) -> Iterator[list[SearchHit]]:
        if not self._settings.contact.strip():
            raise EngineError(
                "It asks that each client name a contact. Give your e-mail address or URL in "
                f"--contact or {variable('contact')}."
            )
        more: Mapping[str, object] | None = {}
        while more is not None:
            answer = self._ask({**_LINKS, **articles, **more})
            yield [
                SearchHit(link.url, snippet=article.title)
                for article in sorted(answer.query.pages, key=lambda article: article.index)
                for link in article.extlinks
                if _NEAR_THE_TOP.fullmatch(link.url)
            ]
            more = answer.more

    def _ask(self, parameters: Mapping[str, object]) -> _Answer:
        url = self._base_url()
        url = url if url.endswith("/api.php") else url.partition("/wiki/")[0] + "/w/api.php"
        answer = self._read(self._get(url, parameters), _Answer)
        if answer.error:
            raise EngineError(f"It answered {answer.error.code}: {answer.error.info[:200]}")
        return answer

    def _is_busy(self, reply: Reply) -> bool:
        if reply.headers.get("mediawiki-api-error") != "maxlag":
            return super()._is_busy(reply)
        # This comes with status 200, so the client does not know to wait.
        time.sleep(min(retry_after(reply.headers) or 5.0, LONGEST_BACK_OFF))
        return True
