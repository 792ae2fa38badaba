import pytest

from crawler.addons.images.extract.keywords import C, K, pick_keywords, probability
from crawler.addons.images.extract.model import ImageContext
from crawler.addons.images.extract.nouns import nouns_in

TABLE_1 = {2: 0.0374, 3: 0.0277, 14: 0.0067, 15: 0.0063, 24: 0.0035, 25: 0.0034}


@pytest.mark.parametrize(("rank", "printed"), TABLE_1.items())
def test_formula_3_gives_the_papers_table_1(rank, printed):
    assert probability(rank) == pytest.approx(printed, abs=6e-5)
    assert C / (rank + K * rank) != pytest.approx(
        printed, rel=0.2
    )  # the formula as the text has it


def test_rare_words_keep_a_probability_that_frequency_can_outweigh():
    assert 0 < probability(10**6) < probability(900) < probability(500) < 2 * probability(900)


def test_rare_and_repeated_nouns_come_first():
    context = ImageContext(alt="People watch a puffin", caption="The gannet chases another gannet")
    assert pick_keywords(context) == ("gannet", "puffin", "people")


def test_a_plural_counts_with_its_singular_and_five_are_kept():
    caption = "A heron, an otter, a badger, a weasel, a stoat, a puffin and more puffins"
    keywords = pick_keywords(ImageContext(caption=caption))
    assert keywords == ("puffin", "heron", "otter", "badger", "weasel")


@pytest.mark.parametrize(
    ("text", "nouns"),
    [
        ("The children quickly ate the ripe apples", ["children", "apples"]),
        ("They walk to the river", ["river"]),
        ("A walk by the river", ["walk", "river"]),
        ("Mayor Jo Brown’s zorblax, 2019 (Photo: Getty)", ["mayor", "jo", "brown", "zorblax"]),
    ],
)
def test_nouns(text, nouns):
    assert list(nouns_in(text)) == nouns


def test_another_language_uses_its_own_ranks():
    context = ImageContext(caption="Heute wurde wieder ein Graureiher im Hafen gesehen")
    assert pick_keywords(context, "de-AT")[:2] == ("graureiher", "hafen")
    assert pick_keywords(ImageContext(alt="A puffin"), "../nonsense") == ("puffin",)
