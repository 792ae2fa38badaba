import json
from dataclasses import replace

import httpx
import pytest
from openapi_spec_validator import validate

from crawler.attributes.builder import AttributeBuilder
from crawler.catalog.model import Query, Sighting
from crawler.catalog.store import open_catalog
from crawler.forms.reader import read_forms
from crawler.forms.templates import declared_form
from crawler.operations.export import Export
from crawler.pages.parse import parse_page
from tests.support.sightings import sighting, store

BOX = "<input type=search name=q>"


@pytest.fixture
def catalog(sqlite_url):
    with open_catalog(sqlite_url, create=True) as opened:
        yield opened


def seen(url, markup):
    page = parse_page(url, markup.encode())
    form = replace(read_forms(page)[0], searchable=True)
    return Sighting(AttributeBuilder().read(form, page), "any", "a test")


def exported(catalog):
    export = Export(catalog, Query(), "openapi")
    document = json.loads("".join(export.text()))
    validate(document)
    return document, export.left_out


def call(document, form_id, **values):
    """Call an operation from what the document says alone."""
    for path, item in document["paths"].items():
        method = "get" if "get" in item else "post"
        if (operation := item[method])["operationId"] == f"form{form_id}":
            asked = {p["name"]: p["schema"] for p in operation["parameters"] if p["in"] == "query"}
            bodies = operation.get("requestBody", {}).get("content", {}).values()
            body = next((each["schema"]["properties"] for each in bodies), {})
            steps = {p["name"]: p["schema"] for p in operation["parameters"] if p["in"] == "path"}
            url = item["servers"][0]["url"] + path.format(**_filled(steps, values))
            sent = {"params": _filled(asked, values), "data": _filled(body, values)}
            return httpx.request(method, url, **sent)
    raise AssertionError(f"form {form_id} is not in the document")


def _filled(schemas, values):
    filled = {name: values.get(name, schema.get("default")) for name, schema in schemas.items()}
    return {name: value for name, value in filled.items() if value is not None}


def test_the_document_is_enough_to_get_records(shops):
    document, _ = exported(shops.catalog)
    assert "Emma" in call(document, shops.form("au").id, au="Austen").text


@pytest.mark.parametrize("path", ["/", "/s", "/opac/find.php"])
def test_forms_on_many_hosts_that_share_a_path_each_reach_their_own(catalog, serve, path):
    webs = [serve({path: name}) for name in "abcd"]
    ids = store(catalog, *(sighting("q", page=f"{web.url}/", action=path) for web in webs))
    document, _ = exported(catalog)
    assert [call(document, i, q="x").text for i in ids] == list("abcd")
    assert not any("/." in path for path in document["paths"])


def test_a_folder_gets_a_plain_document_for_each_form(catalog, tmp_path):
    store(catalog, *(sighting(name, action="/") for name in "abc"))
    assert "to a folder" in exported(catalog)[1][0].reason
    (tmp_path / "apis").mkdir()
    Export(catalog, Query(), "openapi").save(tmp_path / "apis")
    documents = [json.loads(file.read_text()) for file in (tmp_path / "apis").iterdir()]
    assert [list(document["paths"]) for document in documents] == [["/"]] * 3


def test_a_post_sends_hidden_values_choices_and_the_button(catalog, serve):
    web = serve({"/find": "ok"})
    markup = f"""<form method=post action="/find?lang=en">{BOX}<input type=hidden name=in value=all>
        <select name=sort><option>new<option selected>old</select>
        <label><input type=checkbox name=k value=a checked>A</label>
        <label><input type=checkbox name=k value=b>B</label>
        <button name=go value=1>Search</button></form>"""
    (form_id,) = store(catalog, seen(f"{web.url}/", markup))
    call(exported(catalog)[0], form_id, q="x")
    assert (web.hits[0].url, web.hits[0].body) == ("/find?lang=en", b"q=x&in=all&sort=old&k=a&go=1")


def test_a_declared_search_keeps_its_template(catalog, serve):
    web = serve({"*": "ok"})
    form = declared_form("opensearch", "/s/{words}?view=list", web.url, f"{web.url}/")
    reading = AttributeBuilder().read(form, parse_page(f"{web.url}/", b""))
    (form_id,) = store(catalog, Sighting(reading, "any", "a test"))
    call(exported(catalog)[0], form_id, words="emma")
    assert web.fetched == ["/s/emma?view=list"]


def test_a_label_cannot_be_markup(catalog):
    store(catalog, seen("http://a.test/", f"<form><label>&lt;b>[x](y) {BOX}</label></form>"))
    (item,) = exported(catalog)[0]["paths"].values()
    assert item["get"]["parameters"][0]["description"].startswith("\\<b\\>\\[x\\]")


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        (f"<form>{BOX}<input type=hidden name=csrf_token value=a1b2c3></form>", "token"),
        (f"<form>{BOX}<input type=password name=p></form>", "password"),
        (f"<form action='javascript:go()'>{BOX}</form>", "browser"),
        (f"<form method=post enctype=text/plain>{BOX}</form>", "plain text"),
    ],
)
def test_what_cannot_be_expressed_is_listed(catalog, markup, reason):
    store(catalog, seen("http://a.test/", markup))
    document, (left_out,) = exported(catalog)
    assert document["paths"] == {}
    assert reason in left_out.reason
