import pytest

from crawler.addons.contexts.analysis import clustering
from crawler.addons.contexts.analysis.clustering import (
    Group,
    GroupsInMemory,
    Overlap,
    boosted_centroid,
    cluster,
    mean_centroid,
    place,
    revised_centroid,
    similar,
)
from crawler.addons.contexts.analysis.terms import emphasised, read_terms, repeated_passages, unit
from crawler.pages.parse import parse_page
from tests.support.namesakes import PAGES

DOCUMENTS = [
    (page.title, page.text)
    for path, html in PAGES.items()
    if path != "/garden/mulch" and (page := parse_page("http://a.test/", f"<body>{html}".encode()))
]


@pytest.mark.parametrize("method", ["improved", "paper"])
def test_namesakes_are_told_apart_and_a_lone_page_stays_ungrouped(method):
    assert [found.members for found in cluster(DOCUMENTS, method)] == [(0, 1, 2), (3, 4, 5)]


def test_a_context_is_named_by_words_as_they_were_written():
    assert "Ted Nelson" in cluster(DOCUMENTS)[0].keywords


def test_one_heavy_word_in_common_is_not_enough():
    assert cluster([("Bush", "Bush Bush Bush memex"), ("Bush", "Bush Bush Bush piano")]) == []


def test_empty_documents_are_not_alike():
    assert cluster([("", ""), ("", ""), ("the", "of")]) == cluster([]) == []


def test_both_tests_must_pass():
    overlaps = [Overlap(1, 2, 0.9, 4), Overlap(2, 2, 0.1, 50), Overlap(3, 2, 0.3, 5)]
    assert [each.id for each in similar(overlaps, clustering.Thresholds(0.1, 4))] == [3]


def test_the_papers_centroid_boosts_shared_terms_and_averages_the_rest():
    joined = boosted_centroid(Group({"a": 0.6, "b": 0.8}), Group({"a": 0.8, "c": 0.6}))
    assert joined.vector == pytest.approx(unit({"a": 1.2, "b": 0.4, "c": 0.3}))


def test_a_page_that_bridges_two_groups_joins_them():
    groups = GroupsInMemory()
    for terms in ("abcde", "fghij", "abcdefghij"):
        place(groups, Group(unit(dict.fromkeys(terms, 1.0))), clustering.IMPROVED)
    assert {key: sorted(pages) for key, pages in groups.members.items()} == {0: [0, 1, 2]}


def test_a_page_that_leaves_a_centroid_leaves_no_trace():
    stays, leaves = Group({"a": 0.6, "b": 0.8}), Group({"a": 0.8, "secret": 0.6}, 1, ("secret",))
    after = revised_centroid(mean_centroid([stays, leaves]), leaves.vector, None)
    assert (after.vector, after.size, after.keywords) == (pytest.approx(stays.vector), 1, ())


def test_names_are_terms_but_not_across_punctuation():
    terms = read_terms("", "We met Kate Bush. Vannevar came too, with red shoes.").weights
    assert [term for term in terms if " " in term] == ["kate bush"]


def test_a_sites_template_counts_for_less():
    template = "compare zloty prices across forty bookshops worldwide."
    repeated = repeated_passages([("", f"{template} memex"), ("", f"{template} fairlight")])
    weights = read_terms("", f"{template} memex", repeated).weights
    assert weights["zloty"] < weights["memex"] / 2


def test_edited_keywords_add_and_strike_out_terms():
    vector = emphasised({"memex": 0.8, "desk": 0.6}, ["Memex", "Xanadu"], ["Memex", "desks"])
    assert vector == pytest.approx(unit({"memex": 1, "xanadu": 1}))
