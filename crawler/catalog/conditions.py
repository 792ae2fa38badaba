"""A user's query as conditions on the full-text index. No text is read as an operator."""

from dataclasses import dataclass
from typing import get_args

from crawler.attributes.synonyms import synonyms
from crawler.attributes.words import split_words
from crawler.catalog.fulltext import Condition, Joined
from crawler.catalog.model import ANY_TOPIC, Query, Status
from crawler.catalog.terms import filter_term, main_term, words_of
from crawler.errors import InputError
from crawler.net.urls import resolve, site_of
from crawler.resources import word_set

MAX_QUERY_LENGTH = 1000
MAX_ATTRIBUTES = 50

_EVERYTHING = filter_term("form", True)
_NOTHING = filter_term("form", False)
_LIVE = filter_term("status", "live")
_NOT_LIVE = [filter_term("status", status) for status in get_args(Status) if status != "live"]


@dataclass(frozen=True)
class Wording:
    """The words of a query, ready for the index."""

    tiers: tuple[Condition, ...]  # the closest matches first; each includes those before it
    words: frozenset[str]  # with their synonyms


def read_words(text: str) -> Wording:
    if len(text) > MAX_QUERY_LENGTH:
        raise InputError(f"A search can be at most {MAX_QUERY_LENGTH:,} characters long.")
    if not text.strip():
        return Wording((_EVERYTHING,), frozenset())
    typed = list(dict.fromkeys(split_words(text)))
    typed = [word for word in typed if word not in word_set("query-fillers")] or typed
    spellings = [found for word in typed if (found := _spellings(word))]
    if not spellings:
        return Wording((_NOTHING,), frozenset())
    exact = [word for choices in spellings for word in choices[0]]
    tiers = [Joined("AND", list(map(main_term, exact))), Joined("AND", exact)]
    if any(len(choices) > 1 for choices in spellings):
        alike = [Joined("OR", [Joined("AND", words) for words in each]) for each in spellings]
        tiers.append(Joined("AND", alike))
    return Wording(
        tuple(tiers),
        frozenset(word for choices in spellings for words in choices for word in words),
    )


def filters_of(query: Query) -> list[str]:
    if len(query.attributes) > MAX_ATTRIBUTES:
        raise InputError(f"A search can name at most {MAX_ATTRIBUTES} attributes.")
    topic = (query.topic or "").strip()
    wanted = [
        ("named", None if topic in ("", ANY_TOPIC) else topic),
        *(("attribute", name) for name in query.attributes if name.strip()),
        ("site", site_named((query.site or "").strip())),
        ("status", None if query.status == "all" else query.status),
        ("queryable", query.queryable),
    ]
    return [filter_term(facet, value) for facet, value in wanted if value is not None]


def narrowed(condition: Condition, filters: list[str]) -> Condition:
    """Terms that nearly every form has are the slowest to match, so they are avoided."""
    parts = [part for part in (condition, *filters) if part not in (_EVERYTHING, _LIVE)]
    if not parts:
        return _LIVE if _LIVE in filters else _EVERYTHING
    wanted = Joined("AND", parts)
    return Joined("NOT", [wanted, *_NOT_LIVE]) if _LIVE in filters else wanted


def _spellings(word: str) -> list[list[str]]:
    """The word as the index spells it, then each synonym, which may be several words."""
    return [words for each in [word, *sorted(synonyms(word))] if (words := words_of(each))]


def site_named(typed: str) -> str | None:
    """People paste whole URLs, too."""
    url = resolve(typed if "://" in typed else f"http://{typed}")
    return site_of(url) if url else typed or None
