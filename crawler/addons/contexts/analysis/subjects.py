"""Matching contexts to the crawler's topics, and making a topic from an interest."""

from collections.abc import Iterable, Sequence

from crawler.addons.contexts.analysis.terms import Vector, key_of, unit
from crawler.attributes.topics import Topic, phrase_list, topic_name
from crawler.attributes.words import split_words
from crawler.net.urls import origin_of

_RELATED_WEIGHT = 0.3
_LEAST_WEIGHT = 0.1  # of a vector of length 1
_LEAST_WORDS = 2
_NEAR_THE_BEST = 0.6
_SEEDS = 30


def fitting_topics(vector: Vector, topics: Iterable[Topic]) -> list[str]:
    """The names of the topics whose words weigh most in a page or a context."""
    vector, scores = unit(vector), {}
    for topic in topics:
        words = dict.fromkeys(map(key_of, topic.related), _RELATED_WEIGHT)
        words |= dict.fromkeys(map(key_of, topic.vocabulary), 1.0)
        weights = [vector[key] * weight for key, weight in words.items() if key in vector]
        if len(weights) >= _LEAST_WORDS and sum(weights) >= _LEAST_WEIGHT:
            scores[topic.name] = sum(weights)
    least = _NEAR_THE_BEST * max(scores.values(), default=0.0)
    return [name for name in sorted(scores, key=lambda n: -scores[n]) if scores[name] >= least]


def topic_of_interest(keywords: Sequence[str], urls: Iterable[str]) -> Topic:
    """A crawl of it starts from the sites of the interest's pages, and of their links."""
    name = "-".join(split_words(" ".join(keywords[:2])))[:60].strip("-")
    return Topic(
        name=topic_name(name or "interest"),
        description=f"Pages about {', '.join(keywords[:3])}.",
        vocabulary=phrase_list([word.lower() for word in keywords]),
        seeds=tuple(dict.fromkeys(f"{origin_of(url)}/" for url in urls))[:_SEEDS],
    )
