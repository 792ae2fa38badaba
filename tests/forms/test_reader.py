"""What holds for any markup at all."""

import json
from dataclasses import asdict
from html import escape
from urllib.parse import parse_qsl

from hypothesis import given
from hypothesis import strategies as st

from crawler.forms.submission import build_request
from tests.support.forms import form_of, forms_of

TAGS = "form input select option optgroup textarea button label fieldset legend table tr td div a"
NAMES = "name id for form type value action method accept-charset min max step size colspan checked"
VALUES = "q a radio checkbox range image hidden submit post search __VIEWSTATE utf-16 1e99 -1 //["

text = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), max_size=8)
tag = st.sampled_from(TAGS.split())
attribute = st.builds(
    '{}="{}"'.format, st.sampled_from(NAMES.split()), st.sampled_from(VALUES.split()) | text
)
start_tag = st.builds("<{} {}>".format, tag, st.lists(attribute, max_size=4).map(" ".join))
soup = st.lists(start_tag | tag.map("</{}>".format) | text, max_size=40).map("".join)


@given(soup)
def test_any_markup_gives_forms_that_can_be_stored_and_known_again(markup):
    markup = f"<form>{markup}"
    forms = forms_of(markup)
    assert forms[0].index == 0
    for form in forms:
        assert json.dumps(asdict(form), ensure_ascii=False).encode()
        assert form.request.url.startswith(("http://", "https://"))
        assert 0 <= form.search_probability <= 1
    assert forms_of(markup, skip={form.fingerprint for form in forms}) == []


@given(soup, soup)
def test_leaving_one_form_out_changes_no_other(one, other):
    markup = f"<form action=/one>{one}</form><form action=/other>{other}"
    first, *rest = forms_of(markup)
    others = [form for form in rest if first.fingerprint not in form.fingerprints]
    assert forms_of(markup, skip={first.fingerprint}) == others


@given(st.lists(st.tuples(text.filter(bool), text), min_size=1, max_size=5))
def test_the_server_reads_back_what_the_page_wrote(pairs):
    inputs = "".join(f'<input name="{escape(n)}" value="{escape(v)}">' for n, v in pairs)
    form = form_of(f"<form method=post>{inputs}</form>")
    assert parse_qsl(form.request.body, keep_blank_values=True) == pairs
    assert build_request(form, {}) == form.request


@given(text)
def test_the_server_reads_back_what_the_user_typed(typed):
    request = build_request(form_of("<form><input name=q></form>"), {"q": typed})
    assert parse_qsl(request.url.partition("?")[2], keep_blank_values=True) == [("q", typed)]


def test_a_form_at_the_limits_is_read_whole():
    controls = "".join(f"<label>Box {n} <input name=n{n}></label>" for n in range(5000))
    form = form_of(f"<form>{'<div>' * 990}{controls}")
    assert (len(form.fields), form.fields[-1].label) == (5000, "Box 4999")


def test_options_and_selects_that_nest_are_each_read_once():
    [field] = form_of(f"<form><select>{'<option><div>a' * 400}").fields
    assert sum(len(option.text) for option in field.options) < 400 * 20
    fields = form_of(f"<form>{'<select><div>' * 400}{'<option>a</option>' * 400}").fields
    assert sum(len(field.options) for field in fields) == 400
