from pathlib import Path

import pytest

from crawler.attributes.topics import load_topic
from crawler.errors import InputError
from crawler.operations.topics import PAGES_PER_EXAMPLE, make_topic
from crawler.settings import Settings
from tests.support.readings import box, menu, search_page

PROSE = (
    "Our wines come from small vineyards. Each wine has a tasting note, and each vineyard a "
    "story. Read the tasting notes before you fill your cellar. Cookie policy. Cookie settings."
)
GRAPES = ["Merlot", "Riesling", "Syrah"]


def wine_shop(internet, host, controls):
    """Its form is one link from the home page, among many that lead nowhere."""
    stories = "".join(f'<a href="/story/{n}">Story {n}</a>' for n in range(30))
    internet.pages[f"http://{host}/"] = (
        f'<title>Fine wines</title><p>{PROSE}</p>{stories}<a href="/advanced">Advanced search</a>'
    )
    internet.pages[f"http://{host}/advanced"] = search_page(controls, "Wine search", PROSE)
    return f"http://{host}/"


def test_list_and_show(formscout):
    assert len(formscout("topics", "list", "--json").rows) == 11
    assert "real-estate" in formscout("topics", "list").out
    shown = formscout("topics", "show", "books").out
    assert "isbn" in shown and "https://openlibrary.org/" in shown
    Path("copy.toml").write_text(formscout("topics", "show", "books", "--toml").out, "utf-8")
    assert load_topic("copy.toml") == load_topic("books")
    assert not Path("formscout.db").exists()


def test_a_topic_made_from_examples_finds_other_sites_forms(formscout, internet, crawl):
    examples = [
        wine_shop(internet, "one.test", menu("Grape", "varietal", GRAPES) + box("Winery", "w")),
        wine_shop(internet, "two.test", menu("", "varietal", GRAPES) + box("Price", "p")),
    ]
    made = formscout("topics", "new", "wines", *examples, "http://gone.test/", "--delay", 0)
    topic = load_topic("wines.toml")
    assert {"wine", "vineyard", "tasting"} <= {word.rstrip("s") for word in topic.vocabulary}
    assert "cookie" not in topic.vocabulary + topic.related
    assert [(each.name, each.telling) for each in topic.attributes] == [
        ("grape", True),
        ("winery", False),
        ("price", False),
    ]
    assert topic.attributes[0].words == ("grape", "varietal")
    assert topic.seeds == tuple(examples) and "gone.test" in made.err
    assert sum("//one.test" in url for url in internet.fetched) <= PAGES_PER_EXAMPLE

    other = wine_shop(internet, "three.test", menu("Varietal", "v", GRAPES) + box("Winery", "x"))
    internet.pages["http://cars.test/"] = search_page(box("Make", "m") + box("Model", "o"), "Cars")
    found = crawl("wines.toml", other, "http://cars.test/", max_site_pages=5)
    assert found.form_pages == ["http://three.test/advanced"]
    [row] = formscout("inspect", f"{other}advanced", "--topic", "wines.toml", "--json").rows
    assert (row["topic"], [a["name"] for a in row["attributes"]]) == ("wines", ["grape", "winery"])


def test_a_topic_from_words_alone_is_not_overwritten(formscout):
    formscout("topics", "new", "Find Doctors", "doctor", "--words", "general practice, clinic")
    topic = load_topic("find-doctors.toml")
    assert topic.vocabulary == ("doctor", "general practice", "clinic")
    assert "physician" in topic.related
    assert "--force" in formscout("topics", "new", "find-doctors", "nurse", code=2).err
    assert load_topic("find-doctors.toml") == topic


def test_nothing_is_written_when_no_example_can_be_read(formscout, internet):
    failed = formscout("topics", "new", "wines", "http://gone.test/", "--delay", 0, code=1)
    assert "404" in failed.err
    assert not Path("wines.toml").exists()


@pytest.mark.parametrize(
    ("name", "words", "examples", "message"),
    [
        ("books", ["novel"], [], "built-in"),
        ("../wines", ["wine"], [], "letters, digits"),
        ("wines", [" , "], [], "a few words"),
        ("wines", [], ["a.test"] * 21, "at most"),
        ("wines", [], ["./saved.html"], "not an http"),
    ],
)
def test_bad_requests_are_refused(name, words, examples, message):
    Path("saved.html").write_text("<p>Only the command line may read this.")
    with pytest.raises(InputError, match=message):
        make_topic(name, words, examples, Settings())
