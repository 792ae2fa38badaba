import subprocess
import sys

from crawler.attributes.synonyms import TABLE, everyday_synonyms, synonyms


def test_writer_finds_author():
    assert synonyms("writer") == synonyms("Writers") == {"author"}
    assert "postcode" in synonyms("ZIP code")


def test_neighbours_and_opposites_are_not_synonyms():
    assert "arrival" not in synonyms("departure")
    assert "state" not in synonyms("city")


def test_what_is_no_noun_has_none():
    assert [synonyms(word) for word in ("", " ", "isbn", "zzzzzz", "検索", "\ud800")] == [set()] * 6


def test_a_rare_noun_is_looked_up_through_nltk():
    assert everyday_synonyms("oenologist") == []
    assert "enologist" in synonyms("oenologist")


def test_the_shipped_table_is_what_nltk_says():
    from crawler.attributes.wordnet import wordnet_synonyms

    lines = [line for line in TABLE.read_text("utf-8").splitlines() if not line.startswith("#")]
    for line in lines[::200]:
        noun, _, others = line.partition("\t")
        assert ",".join(wordnet_synonyms(noun)) == others


def test_everyday_words_leave_nltk_unloaded():
    code = (
        "import sys; from crawler.attributes.synonyms import synonyms;"
        "print(synonyms('writer'), synonyms('isbn'), 'nltk' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed == "{'author'} set() False\n"
