"""A topic on a terminal."""

from collections.abc import Sequence

from crawler.attributes.lexicon import common_attributes
from crawler.attributes.topics import Topic, TopicAttribute
from crawler.cli.output import inert, out, show, show_table


def describe_topic(topic: Topic) -> None:
    show(f"{topic.name}: {topic.description}" if topic.description else topic.name, "bold")
    for heading, words in (("Vocabulary", topic.vocabulary), ("Related words", topic.related)):
        if words:
            show(f"\n{heading}", "bold")
            out.print(inert(_first(words, 30)))
    if topic.attributes:
        show()
        show_table(("Attribute", "Telling", "Words", "Typical values"), map(_row, topic.attributes))
    if topic.seeds:
        show("\nSeed sites", "bold")
        show("\n".join(topic.seeds))


def _row(attribute: TopicAttribute) -> Sequence[str]:
    common = common_attributes().get(attribute.name, attribute)
    words = list(dict.fromkeys(attribute.words + common.words + attribute.hints + common.hints))
    telling = "yes" if attribute.telling else ""
    return attribute.name, telling, _first(words, 5), _first(attribute.values, 3)


def _first(words: Sequence[str], most: int) -> str:
    return ", ".join(words[:most]) + (f", +{len(words) - most}" if len(words) > most else "")
