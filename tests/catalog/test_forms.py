from dataclasses import replace

import pytest

from crawler.catalog.forms import store_form
from crawler.catalog.model import FieldChanges, KeptForm, Query
from crawler.forms.model import Field, Option
from crawler.operations.catalog import form_history, get_form, search_forms
from tests.support.sightings import sighting, store

HOME = "http://books.test/"


def story(catalog, form_id):
    return [change.kind for change in form_history(catalog, form_id)]


def names(catalog, form_id):
    return [field.name for field in get_form(catalog, form_id).reading.form.fields]


def test_a_stored_form_comes_back_as_it_was_read(catalog):
    choice = Field("format", "select", "Format", options=(Option("p", "Paperback", True),))
    seen = sighting("author", choice, trail=(HOME,), page_title="Find a book")
    with catalog.writing() as connection:
        assert [store_form(connection, seen) for _ in "12"] == [
            KeptForm(1, True, seen),
            KeptForm(1, False, seen),
        ]
    entry = get_form(catalog, 1)
    assert (entry.reading, entry.trail, entry.title) == (seen.reading, (HOME,), "Find a book")
    assert (entry.site, entry.topics, story(catalog, 1)) == ("books.test", ("books",), ["new"])


@pytest.mark.parametrize(
    ("before", "after", "changes"),
    [
        (["author", "title"], ["author", "title", "isbn"], FieldChanges(added=("isbn",))),
        (["author", "title"], ["author"], FieldChanges(removed=("title",))),
        (["q"], ["q", "year"], FieldChanges(added=("year",))),
        (["q"], [Field("s", "text", "Q")], FieldChanges(added=("s",), removed=("q",))),
        (["q"], [Field("q", "text", "Words")], FieldChanges(altered=("q",))),
    ],
)
def test_a_changed_form_keeps_its_id(catalog, before, after, changes):
    assert store(catalog, sighting(*before), sighting(*after, crawl_id=2)) == [1, 1]
    assert [(c.kind, c.fields, c.crawl_id) for c in form_history(catalog, 1)] == [
        ("new", FieldChanges(), 1),
        ("changed", changes, 2),
    ]


def test_a_form_that_submits_elsewhere_keeps_its_id(catalog):
    assert store(catalog, sighting("q"), sighting("q", action="/v2/find", crawl_id=2)) == [1, 1]
    assert form_history(catalog, 1)[-1].fields == FieldChanges(submission=True)


def test_tokens_and_default_values_are_no_change(catalog):
    for crawl_id in (1, 2):
        fields = (
            Field("day", "text", value=str(crawl_id)),
            Field("t", "hidden", value=str(crawl_id)),
        )
        store(catalog, sighting(*fields, crawl_id=crawl_id))
    assert story(catalog, 1) == ["new"]
    assert get_form(catalog, 1).reading.form.fields[1].value == "2"


@pytest.mark.parametrize(
    "other",
    [
        sighting("author", "title", "isbn"),
        sighting("author", "title", "isbn", crawl_id=2, page="http://books.test/advanced"),
        sighting("author", "title", crawl_id=2, page="http://other.test/search"),
        sighting("make", "model", crawl_id=2),
        sighting(
            *("author", "title", "isbn"),
            crawl_id=2,
            beside=frozenset(sighting("author", "title").reading.form.fingerprints),
        ),
    ],
    ids=["same crawl", "other page", "other site", "unlike", "side by side"],
)
def test_different_forms_never_merge(catalog, other):
    assert store(catalog, sighting("author", "title"), other) == [1, 2]
    assert story(catalog, 1) == story(catalog, 2) == ["new"]


def test_a_form_that_seemed_replaced_gets_its_id_back(catalog):
    store(catalog, sighting("author", "title"))
    store(catalog, sighting("author", "title", "isbn", crawl_id=2))
    assert store(catalog, sighting("author", "title", crawl_id=2, page=HOME)) == [1]
    assert (names(catalog, 1), names(catalog, 2)) == (
        ["author", "title"],
        ["author", "title", "isbn"],
    )
    assert story(catalog, 1) == story(catalog, 2) == ["new"]


def test_each_of_two_changed_forms_on_a_page_keeps_its_own_id(catalog):
    store(catalog, sighting("author", "title"), sighting("author", "title", "isbn", "year"))
    long, short = ("author", "title", "isbn", "year", "price"), ("author", "title", "place")
    assert store(catalog, sighting(*long, crawl_id=2), sighting(*short, crawl_id=2)) == [2, 1]


def test_a_site_wide_form_stays_with_the_first_page_of_a_crawl(catalog):
    assert store(catalog, sighting("q", page=HOME), sighting("q", page=HOME + "about")) == [1, 1]
    assert get_form(catalog, 1).reading.form.page_url == HOME


@pytest.mark.parametrize("order", [1, -1])
def test_a_form_is_one_under_its_fingerprint_and_its_alias(catalog, order):
    elsewhere = sighting("q", page=HOME)
    alias = elsewhere.reading.form.fingerprint
    at_its_action = sighting("q", page=HOME + "find", form={"fingerprint": "own", "alias": alias})
    first, second = [elsewhere, at_its_action][::order]
    assert store(catalog, first, replace(second, crawl_id=2)) == [1, 1]
    assert story(catalog, 1) == ["new"]


def test_a_form_is_held_under_each_topic_that_kept_it(catalog):
    keyword_box = sighting("q", topic="any")
    store(catalog, keyword_box)
    assert get_form(catalog, 1).topic is None
    store(catalog, replace(keyword_box, topic="books"), sighting("q", topic="music", crawl_id=2))
    entry = get_form(catalog, 1)
    assert (entry.topic, entry.topics) == ("music", ("music", "books"))


def test_of_a_noindex_page_only_the_form_is_kept(catalog):
    store(catalog, sighting("author", noindex=True, page_title="Secret garden"))
    entry = get_form(catalog, 1)
    assert (entry.noindex, entry.title) == (True, "")
    assert search_forms(catalog, Query("garden")).total == 0


def test_nul_and_lone_surrogates_are_stored_and_are_no_change(catalog):
    odd = "a\x00b\ud800c"
    seen = sighting(Field(odd, "text", odd), page_title=odd, reason=odd, etag=odd, trail=(odd,))
    assert store(catalog, seen, replace(seen, crawl_id=2)) == [1, 1]
    assert get_form(catalog, 1).title == "a\ufffdb\ufffdc"
    assert story(catalog, 1) == ["new"]
    assert search_forms(catalog, Query(odd, attributes=(odd,))).total == 1


def test_a_form_with_huge_names_and_lists_is_stored(catalog):
    options = tuple(Option(str(n), f"town{n}") for n in range(20_000))
    store(catalog, sighting("x" * 10_000, Field("town", "select", options=options)))
    assert search_forms(catalog, Query("town7")).total == 1
