"""Which site to visit next: by site frequency and site similarity, before it is fetched."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from crawler.attributes.topics import Topic
from crawler.attributes.words import split_words
from crawler.pages.page import Page
from crawler.ranking.model import Mention, SiteRank
from crawler.ranking.topic_words import topic_words


def site_terms(page: Page) -> dict[str, float]:
    """What a site calls itself, as a vector of length 1."""
    counts = Counter(split_words(f"{page.title} {page.meta.get('description', '')}")[:60])
    length = math.hypot(*counts.values())
    return {word: count / length for word, count in counts.items()}


class SiteRanker:
    def __init__(self, topic: Topic, state: dict[str, Any] | None = None) -> None:
        self._words = topic_words(topic)
        self._deep: Counter[str] = Counter((state or {}).get("deep", {}))

    def rank(self, site: str, mentions: Sequence[Mention]) -> SiteRank:
        followed = [mention for mention in mentions if not mention.nofollow]
        said = " ".join([site, *(f"{m.url} {m.text}" for m in followed)])
        found = self._words.in_text(said)
        frequency = sum(mention.by_deep_site for mention in followed)
        similarity = sum(word in self._deep for word in set(split_words(said)))
        evidence = sum(found.values()) + 0.5 * math.log1p(frequency) + 0.1 * math.log1p(similarity)
        reason = f"links say {', '.join(found) or 'nothing of the topic'}; {frequency} deep sites"
        return SiteRank(evidence / (1 + evidence), reason)

    def learn(self, home: Mapping[str, float], deep: bool) -> None:
        if deep:
            self._deep = Counter(dict((self._deep + Counter(home.keys())).most_common(1000)))

    def paying_terms(self) -> list[str]:
        return [word for word, _ in self._deep.most_common(20) if len(word) > 4]

    def state(self) -> dict[str, Any]:
        return {"deep": dict(self._deep)}
