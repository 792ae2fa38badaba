"""The word lists of `seeds/words/posts.toml`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from crawler.resources import word_lists


@dataclass(frozen=True)
class PostWords:
    boilerplate: Sequence[str]
    subject_folders: Sequence[str]
    archive_names: Sequence[str]
    before_authors: Sequence[str]
    usual_feeds: Sequence[str]
    telling: Mapping[str, Sequence[str]]
    misleading: Mapping[str, Sequence[str]]


@cache
def vocabulary() -> PostWords:
    return PostWords(**word_lists("posts"))
