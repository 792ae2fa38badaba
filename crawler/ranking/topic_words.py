"""How strongly a piece of text speaks of a topic."""

from functools import lru_cache

from crawler.attributes.topics import Topic
from crawler.attributes.words import Phrases, stems


class TopicWords:
    def __init__(self, topic: Topic) -> None:
        entries = [(text, (1.0, text)) for text in topic.vocabulary]
        self._phrases = Phrases(entries + [(text, (0.3, text)) for text in topic.related])

    def in_text(self, text: str) -> dict[str, float]:
        """The topic's words that the text has, with the weight of each."""
        found = (max(meanings) for _, meanings in self._phrases.find(stems(text)))
        return {word: weight for weight, word in found}


@lru_cache(maxsize=16)
def topic_words(topic: Topic) -> TopicWords:
    return TopicWords(topic)
