"""What discovery needs of a search engine, and the way in which each calls its API."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar, TypeVar
from urllib.parse import urlencode

from pydantic import BaseModel, ValidationError

from crawler.errors import FetchError, FormscoutError
from crawler.net.client import Client
from crawler.net.messages import Reply, Request
from crawler.net.politeness import COME_BACK_LATER
from crawler.net.urls import resolve
from crawler.settings import variable

ATTEMPTS = 3

Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True)
class SearchHit:
    url: str
    title: str = ""
    snippet: str = ""


class EngineError(FormscoutError):
    """An engine cannot be asked any more in this round. The message holds no secret."""


class OutOfRequests(Exception):
    """An engine has been sent all the requests that one round allows."""


class Engine(ABC):
    """Searches give pages of results, each fetched only when it is asked for."""

    name: ClassVar[str]
    url_setting: ClassVar[str]

    def __init__(self, client: Client) -> None:
        self._client = client
        self._settings = client.settings
        self._requests_left = client.settings.max_searches

    @abstractmethod
    def search(self, words: str) -> Iterator[list[SearchHit]]: ...

    def reverse_search(self, host: str) -> Iterator[list[SearchHit]]:
        """Pages that mention a known deep site tend to list more like it."""
        return self.search(f'"{host}" -site:{host}')

    def _base_url(self) -> str:
        text = getattr(self._settings, self.url_setting).strip()
        if not (url := resolve(text)):
            raise EngineError(f"{variable(self.url_setting)} must start with http:// or https://.")
        return url.partition("?")[0].rstrip("/")

    def _get(
        self, url: str, parameters: Mapping[str, object], headers: Mapping[str, str] | None = None
    ) -> Reply:
        """Retries here, not in the client, because each request counts against `max_searches`."""
        headers = {"accept": "application/json", **(headers or {})}
        request, reply = Request("GET", f"{url}?{urlencode(parameters)}"), None
        for _ in range(min(ATTEMPTS, self._requests_left)):
            self._requests_left -= 1
            try:
                reply = self._client.send(request, headers, retry=False)
            except FetchError as error:
                raise EngineError(self._explain(error)) from None
            if not self._is_busy(reply):
                break
        if reply is None:
            raise OutOfRequests
        return reply

    def _is_busy(self, reply: Reply) -> bool:
        return reply.status in COME_BACK_LATER

    def _read(self, reply: Reply, model: type[Model]) -> Model:
        check = f"Check {variable(self.url_setting)}."
        if reply.status in COME_BACK_LATER:
            raise EngineError(f"It is busy or limits our rate (status {reply.status}).")
        if reply.status != 200:
            advice = check if reply.status < 500 else "Try again later."
            raise EngineError(f"It answered with status {reply.status}. {advice}")
        try:
            return model.model_validate_json(reply.body)
        except ValidationError:
            raise EngineError(f"Its answer is not {self.name}'s JSON. {check}") from None

    def _explain(self, error: FetchError) -> str:
        if error.kind == "too-many-redirects":
            return f"It redirects. Put its final address in {variable(self.url_setting)}."
        return re.sub(r"https?://\S+", "The reply", str(error))  # its path may be a secret
