from pathlib import Path

import pytest

from crawler.attributes.topics import (
    ANY,
    MAX_FILE_BYTES,
    builtin_topics,
    load_topic,
    topic_from_text,
    topic_to_text,
)
from crawler.errors import InputError

WINES = """vocabulary = "wine, rosé, grand cru"
seeds = ["wines.example", "http://cellar.example/list"]

[attributes.grape]
words = "grape, varietal"
telling = true
"""


def test_the_eleven_built_in_topics_are_complete():
    assert " ".join(topic.name for topic in builtin_topics()) == (
        "airfares autos books car-rentals hotels jobs movies music real-estate recipes scholarly"
    )
    for topic in builtin_topics():
        assert topic.description and len(topic.vocabulary) > 30 and len(topic.seeds) > 5
        assert any(attribute.telling for attribute in topic.attributes)


@pytest.mark.parametrize("topic", [*builtin_topics(), ANY], ids=lambda topic: topic.name)
def test_a_topic_survives_being_written_and_read(topic):
    assert topic_from_text(topic_to_text(topic)) == topic


def test_a_name_may_be_typed_loosely():
    assert load_topic("Real Estate").name == load_topic("real_estate").name == "real-estate"
    assert load_topic("any").is_any


def test_a_file_names_its_topic():
    Path("Wines.toml").write_text(WINES, "utf-8")
    topic = load_topic("Wines")
    assert (topic.name, topic.vocabulary) == ("wines", ("wine", "rosé", "grand cru"))
    assert topic.seeds == ("https://wines.example/", "http://cellar.example/list")
    assert topic.attributes[0].words == ("grape", "varietal")


@pytest.mark.parametrize(
    "saved",
    [
        WINES.encode("utf-8-sig"),
        WINES.encode("utf-16"),
        WINES.replace("\n", "\r\n").encode(),
        WINES.replace("\n", "\r").replace(" ", "\xa0").encode(),
        WINES.replace("vocabulary", "Vocabulary").replace(".grape", ".Grape").encode(),
        WINES.replace('"wine, rosé, grand cru"', '["wine", "rosé", "grand  cru"]').encode(),
        WINES.replace("wine, rosé,", "wine; rosé;").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    Path("wines.toml").write_bytes(saved)
    assert load_topic("wines.toml") == topic_from_text(WINES, "wines")


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"", "needs words"),
        (b"vocabulary = wine", "line 1"),
        (b'vocabluary = "wine"', "Did you mean vocabulary"),
        (b"vocabulary = true", "vocabulary must be text"),
        (b'vocabulary = "wine"\nseeds = ["ftp://a.example"]', "not a web address"),
        (b'vocabulary = "wine"\nattributes = ["grape"]', "a table of its own"),
        (b'vocabulary = "wine"\n[attributes.grape]\nholds = "fruit"', "holds is one of"),
        (b'vocabulary = "wine"\n[attributes.grape]\ntelling = "no"', "true or false"),
        (b'name = "a/b"\nvocabulary = "wine"', "letters, digits and hyphens"),
        (b'name = "any"\nvocabulary = "wine"', "another name"),
        (WINES.encode("cp1252"), "not UTF-8"),
        pytest.param(b"a = " + b"[" * 5000, "nested too deeply", id="deep"),
        pytest.param(b"vocabulary = " + b"9" * 5000, "too many digits", id="long number"),
        pytest.param(b"vocabulary = 0x" + b"f" * 5000, "text in quotes", id="long hexadecimal"),
        pytest.param(b"#" * (MAX_FILE_BYTES + 1), "too large", id="large"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(saved, message):
    Path("wines.toml").write_bytes(saved)
    with pytest.raises(InputError, match=rf"wines\.toml.*{message}"):
        load_topic("wines.toml")


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean books"):
        load_topic("boks")
