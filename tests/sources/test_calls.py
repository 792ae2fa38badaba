"""The parts of a learned call that need no browser."""

import json
from dataclasses import replace

import pytest

from crawler.errors import FetchError
from crawler.forms.call import Call, CallParameter, Slot
from crawler.net.graphql import is_mutation
from crawler.net.messages import Request
from crawler.sources.calls.building import build, can_ask, value_for
from crawler.sources.calls.paging import learn_paging, next_request
from crawler.sources.calls.request_tree import decode, encode, patch_between, patched, paths_with
from crawler.sources.calls.rows import shown_list
from crawler.sources.calls.secrets import discreetly
from crawler.sources.criteria import field_key, fields_of
from tests.support.forms import form_of
from tests.support.querying import reading_of

FORM = form_of("<form><input type=search name=q><input name=by></form>")
ROWS = [{"id": 7, "title": "Emma"}, {"id": 9, "title": "Persuasion"}]


def get(rest):
    return Request("GET", f"http://api.test/{rest}")


def post(body):
    return Request("POST", "http://api.test/", json.dumps(body, separators=(",", ":")), "x/json")


def call_of(request):
    slots = [
        Slot(p, tuple(t.split("WORD"))) for p, t in paths_with(decode(request), "WORD").items()
    ]
    return Call(request, (), (CallParameter("q", tuple(slots)),), ("body", "rows"))


@pytest.mark.parametrize(
    ("seen", "sent"),
    [
        (get("a?q=WORD&t=1&t=2"), get("a?q=%22a%26b%27%2F&t=1&t=2")),
        (get("find/WORD.json"), get("find/%22a%26b'%2F.json")),
        (get("?f=%7B%22q%22%3A%22WORD%22%7D"), get("?f=%7B%22q%22%3A%22%5C%22a%26b%27%2F%22%7D")),
        (post([{"params": "q=WORD&n=1"}]), post([{"params": "q=%22a%26b%27%2F&n=1"}])),
        (post({"query": '{a(q: "WORD")}'}), post({"query": '{a(q: "\\"a&b\'/")}'})),
        (post({"filter": "has(t,'WORD')"}), post({"filter": "has(t,'\"a&b''/')"})),
    ],
)
def test_a_value_stays_text_wherever_it_goes(seen, sent):
    assert encode(build(call_of(seen), FORM, {"q": ["\"a&b'/"]}), seen) == sent


def test_only_what_was_seen_is_asked():
    call = call_of(get("find/WORD"))
    assert can_ask(call, FORM, {"q": ["a b"], "by": [""]})
    assert not any(
        can_ask(call, FORM, v) for v in ({"by": ["a"]}, {"q": [".."]}, {"q": ["a", "b"]})
    )
    single = replace(call, parameters=(replace(call.parameters[0], takes_phrases=False),))
    assert can_ask(single, FORM, {"q": ["a"]}) and not can_ask(single, FORM, {"q": ["a b"]})
    assert value_for(Slot((), is_number=True), "12") == 12


def test_a_request_may_change_its_shape_for_a_word():
    everything, word = post({"q": {"all": {}}, "f": []}), post({"q": {"match": "a"}, "f": [1]})
    patch = patch_between(decode(everything), decode(word), ())
    assert encode(patched(decode(everything), patch), word) == word


@pytest.mark.parametrize(
    ("first", "second", "third", "said", "said_next"),
    [
        ("?", "?page=2&size=2", "?size=2&page=3", {}, {}),
        ("?p=0", "?p=1", "?p=2", {}, {}),
        ("?start=0&end=2", "?start=2&end=4", "?start=4&end=6", {}, {}),
        ("?", "?after=x1", "?after=x2", {"start": "x0", "next": "x1"}, {"next": "x2"}),
        ("?", "?since_id=9", "?since_id=9", {}, {}),
        ("?", "b?k=x1", "c?k=x2", {"next": "/b?k=x1"}, {"next": "/c?k=x2"}),
        ("?", "b?k=x1", None, {"next": "/b?k=x1"}, {"next": "http://other.test/c"}),
        ("?", "?after=x1", None, {"next": "x1"}, {"next": None}),
    ],
)
def test_the_third_page_follows_from_the_first_two(first, second, third, said, said_next):
    replies = [{"body": {"rows": ROWS} | each} for each in (said, said_next)]
    call = learn_paging(call_of(get(first)), get(first), replies[0], get(second), ())
    tree = build(call, FORM, {}, is_first=False)
    assert next_request(call, tree, get(second), replies[1], 2) == (third and get(third))


def test_the_records_are_the_list_that_the_page_shows():
    hits = [{"title": "<em>Emma</em> &amp; Co", "tags": ["novel"]}, {"title": "Persuasion"}]
    body = {"unseen": [{"name": "Ulysses"}] * 9, "results": [{"hits": hits, "genres": ["Saga"]}]}
    found = shown_list({"body": body}, "Saga Emma & Co novel Persuasion")
    assert found[1] == ("body", "results", 0, "hits")
    assert shown_list({"body": body}, "Something else") is None


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        (post({"query": "# a\n mutation Add($a: Int) { add }"}), True),
        (post([{"query": "{ a }"}, {"query": "fragment F on B { c } mutation { add }"}]), True),
        (Request("POST", "http://api.test/", "mutation{add}"), True),
        (get("?query=mutation%7Badd%7D"), True),
        (post({"operationName": "SaveSearchMutation", "extensions": {"id": "a1"}}), True),
        (post({"operationName": "MutationsQuery", "variables": {"q": "mutation"}}), False),
        (post({"query": 'query { a(q: "} mutation {") }'}), False),
        (post({"query": "mutation"}), False),
        (get("?query=mutation+rate"), False),
    ],
)
def test_a_mutation_is_told_from_a_search_for_that_word(request_, expected):
    assert is_mutation(request_) == expected


def test_keys_stay_out_of_errors():
    request, headers = (
        get("k1234567890abcdefg/find?key=sesame"),
        [("authorization", "Bearer shh-1")],
    )
    with pytest.raises(FetchError) as raised, discreetly(request, headers):
        raise FetchError("x", f"{request.url} said: shh-1 and sesame are wrong")
    assert str(raised.value) == "http://api.test/…/find said: … and … are wrong"


def test_controls_with_no_names_are_told_apart():
    controls = "<label>Author <input></label><label>Title <input></label><select><option>Paperback"
    reading = reading_of(
        f"<form>{controls}<option>Hardcover</select><button>Search</button></form>"
    )
    found = [fields_of(reading.form, attribute) for attribute in reading.attributes]
    assert [field_key(reading.form, field) for [(field, _)] in found] == ["#0", "#1", "#2"]
