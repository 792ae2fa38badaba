import threading
from contextlib import closing

import pytest

from crawler.errors import InputError
from crawler.operations.query_topic import plan_topic, query_topic, summarise_topic
from crawler.querying.model import collect
from tests.support.querying import local
from tests.support.replies import TITLES
from tests.support.shops import AUTHOR, FORMAT, results, search_form
from tests.support.sightings import sighting, store
from tests.support.web import Answer


def ask(shelf, criteria, topic="books", **options):
    return collect(query_topic(shelf.catalog, topic, criteria, local(), **options))


def test_each_source_says_how_it_answered(shop, shelf):
    whole, partial, box, broken, posted, unfit = (
        shop(AUTHOR + FORMAT),
        shop(),
        shop("<input type=search name=q>"),
        shop(pages={"/find": Answer(status=500)}),
        shop(method="post"),
        shop("<label>ISBN <input name=isbn></label>"),
    )
    criteria = {"author": "Austen", "format": "paperback"}
    answer = ask(shelf, criteria)
    assert {r.form: (r.outcome, r.records, list(r.not_taken)) for r in answer.reports} == {
        whole[1]: ("records", 5, []),
        partial[1]: ("records", 10, ["format"]),
        box[1]: ("records", 10, ["author", "format"]),
        broken[1]: ("failed", 0, ["format"]),
        posted[1]: ("skipped", 0, ["format"]),
        unfit[1]: ("skipped", 0, ["author", "format"]),
    }
    assert posted[0].hits == unfit[0].hits == []
    assert {each.not_taken for each in answer.records if each.form == partial[1]} == {("format",)}
    strictly = ask(shelf, criteria, strict=True).records
    assert [(each.form, each.record.title) for each in strictly] == [
        (whole[1], title) for title in TITLES[1::2]
    ]


def test_a_slow_source_holds_up_no_other(shop, shelf):
    release = threading.Event()
    _, slow = shop(pages={"/find": lambda hit: release.wait(120) and results(hit)})
    _, quick = shop()
    with closing(query_topic(shelf.catalog, "books", {"author": "Eliot"}, local())) as events:
        assert next(events).form == quick
        release.set()
        assert [each.form for each in collect(events).records] == [slow]


def test_a_record_that_two_forms_give_comes_once(shop, shelf):
    web, first = shop(pages={"/more": search_form(AUTHOR + FORMAT)})
    second = shelf.add(web.url + "/more")
    answer = ask(shelf, {"author": "Eliot"})
    assert [each.form for each in answer.records] == [first]
    assert [(each.form, each.repeated) for each in answer.reports] == [(first, 0), (second, 1)]


def test_bad_input_is_explained_before_anything_is_sent(shop, shelf):
    web, _ = shop()
    with pytest.raises(InputError, match="Attributes: author"):
        ask(shelf, {"mileage": "5"})
    with pytest.raises(InputError, match="Give a criterion"):
        ask(shelf, {})
    with pytest.raises(InputError, match="Its topics: books"):
        ask(shelf, {"make": "Ford"}, "autos")
    assert web.hits == []


def test_the_best_form_is_found_behind_thousands_of_others(shelf):
    catalog = shelf.catalog
    store(catalog, *(sighting("title", page=f"http://s{n}.test/") for n in range(2005)))
    [best] = store(catalog, sighting("title", "binding", page="http://last.test/"))
    summary = summarise_topic(catalog, "books")
    assert summary.forms == 2006
    assert {each.name: each.sources for each in summary.fields} == {"title": 2006, "binding": 1}
    criteria = {"title": "Emma", "binding": "cloth"}
    asked, skipped = plan_topic(catalog, "books", criteria, local(max_sources=2))
    assert [entry.id for entry, _ in asked] == [best, 1]
    assert [report.form for report in skipped] == list(range(2, 2002))
    assert all("2 forms are asked already" in report.detail for report in skipped)
    assert skipped[-1].notes[0].endswith("not listed: 4.")


def test_a_topic_with_too_many_attributes_keeps_the_commonest(catalog, monkeypatch):
    monkeypatch.setattr("crawler.operations.query_topic._MAX_COUNTED", 4)
    store(catalog, *(sighting("title", f"x{n}", page=f"http://s{n}.test/") for n in range(9)))
    fields = summarise_topic(catalog, "books").fields
    assert (fields[0].name, fields[0].sources, len(fields) <= 4) == ("title", 9, True)
    asked, _ = plan_topic(catalog, "books", {"x5": "rare"}, local())
    assert [entry.id for entry, _ in asked] == [6]
