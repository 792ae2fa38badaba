"""Telling a post from a list of posts by its URL."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from crawler.addons.posts.extract.vocabulary import vocabulary
from crawler.net.urls import site_of

_TRACKING = re.compile(r"utm_\w+=|(?:fbclid|gclid|replytocom|showComment)=|(?:source|ref)=rss")
_INDEX = re.compile(r"/(?:index\.\w+)?$")
_PAGED = re.compile(
    r"/page[/-]?\d+(?:\.html)?$|/index\d+\.html$|[?&](?:paged?|offset|start|updated-max|m)=\d"
    r"|/(?:19|20)\d\d(?:/\d\d?){0,2}$|_archive\.html$"
)


def without_tracking(url: str) -> str:
    address, _, query = url.partition("?")
    kept = "&".join(pair for pair in query.split("&") if not _TRACKING.match(pair))
    return f"{address}?{kept}" if kept else address


def key_of(url: str) -> str:
    """A normal form, without the scheme, `www.`, tracking parameters or an index file."""
    path, mark, query = without_tracking(url).split("/", 3)[3].partition("?")
    return f"{site_of(url)}{_INDEX.sub('', '/' + unquote(path))}{mark}{query}"


def is_archive(url: str) -> bool:
    """Whether the address is that of a list of posts by date."""
    key = key_of(url)
    name = key.partition("/")[2].rpartition("/")[2].removesuffix(".html")
    return bool(_PAGED.search(key)) or name in vocabulary().archive_names


def is_subject_list(url: str) -> bool:
    folders = key_of(url).partition("?")[0].removesuffix(".html").split("/")[1:]
    return any(folder in vocabulary().subject_folders for folder in folders)


class PostAddresses:
    """The shapes of a blog's addresses, such as `/blog/NUMBER/NUMBER/WORDS.html`."""

    def __init__(self, urls: Sequence[str]) -> None:
        self._shapes = set(map(_shape, urls))
        first = {_parts(url)[0] for url in urls}
        in_one_folder = len(first) == 1 and all(len(_parts(url)) > 1 for url in urls)
        self._folder = first.pop() if in_one_folder and len(urls) > 1 else ""
        # A blog may keep its posts at /category/NAME/WORDS, or at /YEAR/MONTH/DAY.
        self._lists = [test for test in (is_archive, is_subject_list) if not any(map(test, urls))]

    def fits(self, url: str) -> bool:
        in_folder = not self._folder or self._folder.isdecimal() or _parts(url)[0] == self._folder
        return in_folder and _shape(url) in self._shapes and not self.is_list(url)

    def is_list(self, url: str) -> bool:
        return ("/" not in key_of(url) and "?" not in url) or any(test(url) for test in self._lists)


def _parts(url: str) -> list[str]:
    return key_of(url).partition("?")[0].partition("/")[2].split("/")


def _shape(url: str) -> tuple[str, ...]:
    parts = _parts(url)
    ending = re.search(r"\.[a-z]{3,5}$|$", parts[-1])
    names = sorted(pair.partition("=")[0] for pair in key_of(url).partition("?")[2].split("&"))
    kinds = ("number" if part.isdecimal() else "words" for part in parts)
    return (*kinds, ending[0] if ending else "", *names)
