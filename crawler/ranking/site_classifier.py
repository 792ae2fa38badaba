"""Whether a site is about the topic, judged from its home page."""

from crawler.attributes.topics import Topic
from crawler.pages.page import Page
from crawler.ranking.model import Verdict
from crawler.ranking.topic_words import topic_words


def judge_site(page: Page, topic: Topic) -> Verdict:
    if topic.is_any:
        return Verdict(True, True, "every site is on topic")
    words = topic_words(topic)
    title, body = words.in_text(page.title), words.in_text(page.text[:20_000])
    if 2 * sum(title.values()) + sum(body.values()) >= 2.5:
        return Verdict(True, True, f"its page says {', '.join(list(body | title)[:5])}")
    if len(page.text) < 200:
        return Verdict(False, True, "its page says too little to tell")
    return Verdict(False, False, f"its page is not about {topic.name}")
