import pytest

from crawler.attributes.words import Phrases, split_compound, split_identifier, stem, stems
from crawler.text import fold


@pytest.mark.parametrize(
    ("identifier", "words"),
    [
        ("origCity", ["orig", "city"]),
        ("ctl00$Main$txtISBNNumber", ["ctl", "main", "txt", "isbn", "number"]),
        ("search[price_min]", ["search", "price", "min"]),
        ("Größe2", ["grosse"]),
        ("123", []),
    ],
)
def test_identifiers_split_into_words(identifier, words):
    assert split_identifier(identifier) == words


def test_folding_drops_case_and_accents():
    assert fold("DÉPART Łódź København") == "depart lodz kobenhavn"


@pytest.mark.parametrize("pair", ["cities city", "movies movie", "classes class", "jobs job"])
def test_a_plural_has_its_singulars_stem(pair):
    assert len(set(stems(pair))) == 1


def test_stemming_keeps_topics_apart():
    assert stem("booking") != stem("books")
    assert stem("news") != stem("new")


def test_a_compound_splits_only_if_known_words_spell_all_of_it():
    known = {"pick", "up", "pickup", "loc", "author"}
    assert split_compound("pickuploc", known) == ["pickup", "loc"]
    assert split_compound("authority", known) == ["authority"]


def test_the_longest_phrase_wins():
    phrases = Phrases([("car", "autos"), ("car rental", "rentals")])
    assert phrases.meant(stems("Cheap car rentals")) == ["rentals"]
    assert phrases.meant(stems("Used cars")) == ["autos"]
