import pytest
from pydantic import TypeAdapter

from crawler.errors import InputError
from crawler.forms.model import Form
from crawler.forms.submission import build_request
from tests.support.forms import form_of

BOOKS = """<form action=/s accept-charset=latin1><input type=hidden name=new value=0>
    <input name=q value=old><input type=checkbox name=new value=1>
    <select name=in><option>all<option>title</select><input name=y><input name=y>
    <input type=checkbox name=f value=a checked><input type=checkbox name=f value=b>
    <button name=go value=1>Search</button></form>"""


def stored(markup):
    adapter = TypeAdapter(Form)
    return adapter.validate_json(adapter.dump_json(form_of(markup)))


@pytest.mark.parametrize(
    ("values", "query"),
    [
        ({}, "new=0&q=old&in=all&y=&y=&f=a&go=1"),
        ({"q": "é&", "in": "title"}, "new=0&q=%E9%26&in=title&y=&y=&f=a&go=1"),
        ({"f": ["a", "b"], "y": ["1", "2"]}, "new=0&q=old&in=all&y=1&y=2&f=a&f=b&go=1"),
        ({"f": [], "new": "1"}, "new=0&q=old&new=1&in=all&y=&y=&go=1"),
    ],
)
def test_a_stored_form_is_filled_in(values, query):
    assert build_request(stored(BOOKS), values).url == f"http://shop.test/s?{query}"


def test_a_multipart_form_stays_multipart():
    form = stored("<form method=post enctype=multipart/form-data><input name=q></form>")
    request = build_request(form, {"q": "dune"})
    boundary = request.content_type.removeprefix("multipart/form-data; boundary=")
    head = 'Content-Disposition: form-data; name="q"'
    assert request.body == f"--{boundary}\r\n{head}\r\n\r\ndune\r\n--{boundary}--\r\n"


@pytest.mark.parametrize(
    ("markup", "values", "message"),
    [
        (BOOKS, {"author": "x"}, "no field named 'author'"),
        (BOOKS, {"in": ["all", "title"]}, "Too many values"),
        ("<form><input type=search></form>", {}, "only a browser"),
    ],
)
def test_what_cannot_be_sent_is_refused(markup, values, message):
    with pytest.raises(InputError, match=message):
        build_request(stored(markup), values)
