"""A URL taken apart, so that pages which one template made can be told before they are fetched."""

import re
from typing import NamedTuple
from urllib.parse import unquote

_EXTENSION = re.compile(r"(?:\.(?:[sx]?html?|php\d?|aspx?|jsp|cfm|cgi|pl|do|action))+$")
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2})?")
_FIRST_WORD = re.compile(r"[^\W\d_]{0,5}")
_DIGITS = re.compile(r"\d+")
_BREAK = re.compile(r"[-_+ ]")
_INDEX = re.compile(r"(?:index|default)(?![a-z]{3})[\da-f.]*")
_KEY = re.compile(r"(?:^|[&;])([^=&;]*)=")


class UrlShape(NamedTuple):
    language: str  # a first folder such as `de` or `en-gb`
    segments: tuple[str, ...]  # without the language, an index file or an extension
    query: str

    @property
    def name(self) -> str:
        return self.segments[-1] if self.segments else ""

    @property
    def keys(self) -> list[str]:
        return _KEY.findall(self.query) if self.query else []

    @property
    def family(self) -> str:
        """What `Special:Log`, `Special:Pages` and `special.php` have in common, in any folder."""
        found = _FIRST_WORD.match(self.name)
        return found[0] if found else ""

    @property
    def template(self) -> str:
        """`/news/2024/a-long-title?page=2` gives `news/0/slug?page`.

        A page with a short name of its own, such as `/news/archive`, has no template.
        """
        name = self.name
        if len(_BREAK.findall(name)) >= 2:
            name = "slug"
        elif _DIGITS.search(name):
            name = self.family + "0"
        elif not self.query:
            return ""
        folders = self.segments[:-1]
        kept = _DIGITS.sub("0", "/".join(folders[:2])) + "/*" * (len(folders) - 2)
        return f"{kept}/{name}?{'&'.join(sorted(set(self.keys)))}"


def shape_of(url: str) -> UrlShape:
    # Decoding comes first because static copies of sites keep the query in the file's name.
    path, _, query = unquote(url.split("/", 3)[3]).lower().partition("?")
    segments = [part for part in _EXTENSION.sub("", path).split("/") if part]
    if segments and _INDEX.fullmatch(segments[-1]):
        segments.pop()
    language = segments.pop(0) if segments and _LANGUAGE.fullmatch(segments[0]) else ""
    return UrlShape(language, tuple(segments), query and _EXTENSION.sub("", query))
