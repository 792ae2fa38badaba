"""The word lists of `seeds/words/posts.toml`."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from crawler.resources import SEEDS


@dataclass(frozen=True)
class Vocabulary:
    furniture: Sequence[str]
    subject_folders: Sequence[str]
    archive_names: Sequence[str]
    before_authors: Sequence[str]
    usual_feeds: Sequence[str]
    telling: Mapping[str, Sequence[str]]
    misleading: Mapping[str, Sequence[str]]


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(**tomllib.loads((SEEDS / "words" / "posts.toml").read_text("utf-8")))
