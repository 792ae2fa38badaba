"""What to ask search engines for a topic, given what a crawl has learned so far."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest

from crawler.attributes.topics import Topic

# The first three find sites with a database, and the last finds directories of them.
_PATTERNS = ("{} search", "{} online database", "{} advanced search", "list of {} websites")
_PUBLIC_HOST = re.compile(r"([a-z0-9_-]+\.)+(?!(localhost|local|internal|lan)$)[a-z][a-z0-9-]+")


@dataclass(frozen=True)
class EngineQuery:
    words: str
    reverse: bool = False  # `words` is a deep site's host, and pages that mention it are wanted

    def __str__(self) -> str:
        return f"mentions of {self.words}" if self.reverse else self.words


def plan_queries(
    topic: Topic, deep_site_terms: Iterable[str], deep_sites: Iterable[str]
) -> list[EngineQuery]:
    """The best first. The three kinds take turns, so that a small budget tries each."""
    subject = "" if topic.is_any else _plain(topic.name)
    kinds = (_from_topic(subject, topic), _refined(subject, deep_site_terms), _reverse(deep_sites))
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*kinds)))))


def _from_topic(subject: str, topic: Topic) -> Iterator[EngineQuery]:
    # A topic's name may be any label, so its vocabulary is used early too.
    subjects = list(dict.fromkeys([subject, *map(_plain, topic.vocabulary)]))
    for turn in range(len(_PATTERNS)):
        for number, words in enumerate(subjects):
            yield EngineQuery(_plain(_PATTERNS[(number + turn) % len(_PATTERNS)].format(words)))


def _refined(subject: str, deep_site_terms: Iterable[str]) -> Iterator[EngineQuery]:
    for term in map(_plain, deep_site_terms):
        if term and term not in subject:
            yield EngineQuery(_plain(f"{subject} {term} search"))


def _reverse(deep_sites: Iterable[str]) -> Iterator[EngineQuery]:
    for site in deep_sites:
        host = re.split("[:/]", site.split("://")[-1].lower())[0].removeprefix("www.")
        if _PUBLIC_HOST.fullmatch(host):  # private hosts must not leak to a search engine
            yield EngineQuery(host, reverse=True)


def _plain(text: str) -> str:
    """Terms come from pages, and engines take `!`, `:`, `-` and quotes for commands."""
    return " ".join(re.sub(r"[!-&(-/:-@\[-`{-~]", " ", text.lower()).split()[:12])[:200]
