"""Whether a site is about the topic, judged from its home page."""

from itertools import islice
from math import sqrt

from crawler.attributes.topics import Topic
from crawler.net.urls import registered_domain, site_of
from crawler.pages.links import Link, read_links
from crawler.pages.page import Page
from crawler.ranking.model import Verdict
from crawler.ranking.site_similarity import self_description
from crawler.ranking.topic_words import FULL_WEIGHT, TopicWords, quoted, strength, topic_words

_ON_TOPIC = 1.2
_PARTLY = 0.6
_TEXT_READ = 30_000  # characters
_TOO_LITTLE = 150
_PARAGRAPH = 300
_SHORT_PAGE = 1200
_DIRECTORY_SITES = 3
_LARGE_DIRECTORY = 50
_LINKS_READ = 1000


def judge_site(page: Page, topic: Topic) -> Verdict:
    if topic.is_any:
        return Verdict(True, True, "Every site is on topic.")
    words = topic_words(topic)
    score, found = _topic_score(page, words)
    if score >= _ON_TOPIC:
        return Verdict(True, True, f"Its page says {quoted(found)}.")
    links = read_links(page)
    if named := _sites_listed(page, links, words):
        return Verdict(False, True, f"It is a directory: its page names {named} other sites.")
    if score >= _PARTLY:
        return Verdict(False, True, f"Part of it may be on topic: it says {quoted(found)}.")
    is_shell = any(link.loads_itself for link in links)
    if len(page.text) < (_SHORT_PAGE if is_shell else _TOO_LITTLE):
        return Verdict(False, True, "Its page says too little to tell.")
    return Verdict(False, False, f"Its page is not about {topic.name}.")


def _topic_score(page: Page, words: TopicWords) -> tuple[float, dict[str, float]]:
    """The page's relevance to the topic, and the words that matched."""
    name = words.in_address(site_of(page.url).rpartition(".")[0])
    headline = words.in_text(self_description(page))
    text = page.text[:_TEXT_READ]
    # Any long page has a word or two of the topic, such as "Jobs" in its footer.
    body = {word: weight * sqrt(count) for word, (weight, count) in words.listed_in(text).items()}
    density = sum(body.values()) / sqrt(max(len(text), 2 * _PARAGRAPH) / _PARAGRAPH)
    score = 0.5 * strength(name) + 0.6 * strength(headline) + 0.5 * density
    capped = {word: min(weight, FULL_WEIGHT) for word, weight in body.items()}
    return score, capped | name | headline


def _sites_listed(page: Page, links: list[Link], words: TopicWords) -> int:
    """How many sites the page names, if it is mostly a list of sites or lists some of the topic."""
    others = [link for link in links if site_of(link.url) != site_of(page.url)]
    own = registered_domain(site_of(page.url))
    named = {site: link for link in others if registered_domain(site := site_of(link.url)) != own}
    if len(named) < _DIRECTORY_SITES:
        return 0
    if 2 * len(named) > len(links):
        return len(named)
    texts = (f"{link.text} {link.description}" for link in islice(named.values(), _LINKS_READ))
    listed = (words.listed_in(text).values() for text in texts)
    fitting = sum(any(weight == FULL_WEIGHT for weight, _ in each) for each in listed)
    return len(named) if fitting >= _DIRECTORY_SITES or len(named) >= _LARGE_DIRECTORY else 0
