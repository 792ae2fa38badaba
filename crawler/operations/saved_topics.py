"""Topics by name: the built-in ones, and those that are kept in the catalog."""

from contextlib import suppress

from crawler.attributes.topics import ANY, Topic, builtin_topics, topic_to_text
from crawler.catalog import schedules, topics
from crawler.catalog.readings import read_again
from crawler.catalog.store import Catalog, lock
from crawler.errors import FormscoutError, NotFoundError, RefusedError


def is_built_in(name: str) -> bool:
    return name in _built_in()


def all_topics(catalog: Catalog) -> list[Topic]:
    """The stored ones, then the built-in ones. `any` is not among them."""
    with catalog.reading() as connection:
        stored = topics.list_topics(connection)
    return [*(topic for topic in stored if not is_built_in(topic.name)), *builtin_topics()]


def find_topic(catalog: Catalog, name: str) -> Topic:
    """It opens no file, so the name may come from anyone."""
    key = "-".join(name.lower().split())
    with catalog.reading() as connection:
        if topic := _built_in().get(key) or topics.get_topic(connection, key):
            return topic
    raise NotFoundError(f"There is no topic named {name[:80]!r}.")


def check_name_is_free(catalog: Catalog, name: str) -> None:
    with suppress(NotFoundError):
        raise FormscoutError(f"There is a topic named {find_topic(catalog, name).name} already.")


def topic_text(catalog: Catalog, topic: Topic) -> str:
    """For an editor. A stored topic has the text that was typed, with its comments."""
    with catalog.reading() as connection:
        stored = None if is_built_in(topic.name) else topics.get_text(connection, topic.name)
    return stored or topic_to_text(topic)


def save_topic(
    catalog: Catalog,
    topic: Topic,
    typed: str | None = None,
    *,
    replace: bool = False,
    allow_private: bool = False,
) -> None:
    """The schedules of a replaced topic follow it, and so fetch its seeds with their own settings.

    `allow_private` says whether the caller may aim one at private addresses.
    """
    _refuse_built_in(topic.name)
    with catalog.writing() as connection:
        lock(connection, "topics")
        if old := topics.get_topic(connection, topic.name):
            if not replace:
                raise FormscoutError(f"There is a topic named {topic.name} already.")
            for schedule in schedules.all_schedules(connection):
                if schedule.topic_text == topic_to_text(old):
                    if topic != old and not allow_private:
                        _refuse_private(schedule)
                    text = topic_to_text(topic)
                    schedules.update_schedule(connection, schedule.id, topic_text=text)
        topics.put_topic(connection, topic, typed)
        read_again(connection, topic)


def remove_topic(catalog: Catalog, name: str) -> None:
    """Its forms stay in the catalog."""
    name = find_topic(catalog, name).name
    _refuse_built_in(name)
    with catalog.writing() as connection:
        for schedule in schedules.all_schedules(connection):
            if schedule.topic == name:
                raise FormscoutError(f"Schedule {schedule.id} crawls {name}. Remove that first.")
        topics.delete_topic(connection, name)


def _built_in() -> dict[str, Topic]:
    return {topic.name: topic for topic in (ANY, *builtin_topics())}


def _refuse_built_in(name: str) -> None:
    if is_built_in(name):
        raise FormscoutError(f"The topic {name} is built in. Give yours another name.")


def _refuse_private(schedule: schedules.Schedule) -> None:
    if schedule.settings.get("allow_private"):
        raise RefusedError(
            "private-address",
            f"Schedule {schedule.id} crawls {schedule.topic} and may fetch from private addresses,"
            " and this service may not. Remove that schedule first.",
        )
