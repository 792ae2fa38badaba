import pytest

from crawler.attributes.topics import ANY
from crawler.ranking.link_features import link_features
from crawler.ranking.model import Lead
from crawler.ranking.url_shape import shape_of


@pytest.mark.parametrize(
    ("anchor", "searches"), [("Tìm kiếm", True), ("Tim Smith", False), ("Náš tým", False)]
)
def test_a_name_is_not_taken_for_another_languages_search_word(anchor, searches):
    lead = Lead("http://site.test/x", anchor=anchor)
    assert ("anchor:search" in link_features(ANY).of(lead, shape_of(lead.url))) is searches
