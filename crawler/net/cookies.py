"""The cookies of one visitor to sites."""

import urllib.request
from email.message import Message
from http.cookiejar import CookieJar
from io import BytesIO
from typing import Any
from urllib.response import addinfourl

from crawler.net.messages import Reply


class Cookies:
    def __init__(self) -> None:
        self._jar = CookieJar()

    def store(self, reply: Reply) -> None:
        if lines := reply.headers.get("set-cookie"):
            headers = Message()
            for line in lines.split("\n"):
                headers["Set-Cookie"] = line
            response: Any = addinfourl(BytesIO(), headers, reply.url)
            self._jar.extract_cookies(response, urllib.request.Request(reply.url))

    def header(self, url: str, from_scripts: str = "") -> str:
        """Our cookies for `url`, added to those that a page's scripts have set."""
        if not self._jar:
            return from_scripts
        request = urllib.request.Request(url)
        self._jar.add_cookie_header(request)
        ours = request.get_header("Cookie", "")
        names = {pair.partition("=")[0] for pair in ours.split("; ")}
        others = (pair for pair in from_scripts.split("; ") if pair.partition("=")[0] not in names)
        return "; ".join(filter(None, [*others, ours]))
