from pathlib import Path

import pytest

import crawler
from crawler.attributes.topics import topic_from_text
from crawler.catalog.store import open_catalog
from crawler.errors import InputError
from crawler.operations.saved_topics import save_topic

WINE = """
name = "fine-wine"
vocabulary = "wine, vineyard"
attributes.grape.words = "grape, varietal"
"""
PAGE = """<h1>Wine from every vineyard</h1>
<form action=/find><label>Varietal <input name=v></label><button>Search wine</button></form>"""


def test_pages_are_read_with_a_topic_that_is_stored_in_the_catalog(formscout):
    with open_catalog("cellar.db", create=True) as catalog:
        save_topic(catalog, topic_from_text(WINE))
    Path("page.html").write_text(PAGE)
    done = formscout("inspect", "page.html", "--topic", "Fine Wine", "--db", "cellar.db", "--json")
    [from_python] = crawler.read_forms(html=PAGE, topic="fine-wine", db="cellar.db")
    for row in (*done.rows, from_python):
        assert (row["topic"], row["attributes"][0]["name"]) == ("fine-wine", "grape")
    with pytest.raises(InputError, match="not a built-in topic"):
        crawler.read_forms(html=PAGE, topic="beer", db="cellar.db")


def test_looking_for_a_topic_creates_no_catalog():
    with pytest.raises(InputError, match="not a built-in topic"):
        crawler.read_forms(html=PAGE, topic="fine-wine")
    assert list(Path().iterdir()) == []
    Path("wine.toml").write_text(WINE)
    assert crawler.read_forms(html=PAGE, topic="wine.toml")[0]["topic"] == "fine-wine"
    assert list(Path().iterdir()) == [Path("wine.toml")]
