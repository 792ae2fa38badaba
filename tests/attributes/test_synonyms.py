import gzip
import subprocess
import sys

from crawler.attributes.synonyms import everyday_synonyms, synonyms
from crawler.attributes.wordnet import NOUNS, Noun, find_noun


def test_writer_finds_author():
    assert synonyms("writer") == synonyms("Writers") == {"author"}
    assert "postcode" in synonyms("ZIP code")


def test_neighbours_and_opposites_are_not_synonyms():
    assert "arrival" not in synonyms("departure")
    assert "state" not in synonyms("city")


def test_what_is_no_noun_has_none():
    assert [synonyms(word) for word in ("", " ", "isbn", "zzzzzz", "検索", "\ud800")] == [set()] * 6


def test_a_rare_noun_has_synonyms_but_no_everyday_ones():
    assert everyday_synonyms("oenologist") == []
    assert "enologist" in synonyms("oenologist")


def test_the_shipped_table_has_every_noun_and_can_be_searched():
    rows = gzip.decompress(NOUNS.read_bytes()).splitlines()
    assert (len(rows), rows) == (117_798, sorted(rows))  # WordNet 3.0's count of nouns
    for row in (*rows[::200], rows[-1]):
        noun, everyday, *others = row.decode().split("\t")
        assert find_noun(noun) == Noun(everyday == "1", tuple(others))
        assert all(noun in find_noun(other).synonyms for other in others)


def test_synonyms_need_neither_nltk_nor_wn():
    code = (
        "import sys; sys.modules.update(nltk=None, wn=None);"
        "from crawler.attributes.synonyms import synonyms;"
        "print(synonyms('writer'), synonyms('isbn'), 'enologist' in synonyms('oenologist'))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed == "{'author'} set() True\n"
