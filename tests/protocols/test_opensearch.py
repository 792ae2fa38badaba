import pytest

from crawler.protocols import opensearch
from crawler.protocols.documents import parse_xml
from crawler.sources.buttons import search_request
from tests.support.forms import URL

ADDRESS = "http://shop.test/meta/osd.xml"


def description(inside):
    return (
        '<?xml version="1.0"?><OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">'
        f"<ShortName> Shop </ShortName>{inside}</OpenSearchDescription>"
    )


def read_description(body, url, page_url):
    root = parse_xml(body)
    forms = [] if root is None else opensearch.read_description(root, url, page_url)
    return next(iter(forms), None)


@pytest.mark.parametrize(
    ("inside", "url"),
    [
        ('<Url type="text/html" template="../s/{searchTerms}"/>', "/s/%C3%A9"),
        ('<Url template="/s?a=1&q={searchTerms}"/>', "/s?a=1&q=%C3%A9"),
        (
            '<Url template="/s?q={searchTerms}&amp;p={startPage}&amp;n={count?}" pageOffset="0"/>',
            "/s?q=%C3%A9&p=0&n=",
        ),
        (
            '<Url type="application/x-suggestions+json" template="/hint?q={searchTerms}"/>'
            '<Url type="application/rss+xml" template="/feed?q={searchTerms}"/>'
            '<Url type="text/html" template="/s?q={searchTerms}"/>',
            "/s?q=%C3%A9",
        ),
        (
            '<InputEncoding>ISO-8859-1</InputEncoding><Url type="text/html" template="/s">'
            '<Param name="q" value="{searchTerms}"/><Param name="in" value="a b"/></Url>',
            "/s?q=%E9&in=a+b",
        ),
    ],
)
def test_a_description_gives_a_form_that_can_be_called(inside, url):
    form = read_description(description(inside).encode(), ADDRESS, URL)
    assert (form.kind, form.heading, form.page_url) == ("opensearch", "Shop", URL)
    assert search_request(form, {"searchTerms": ["é"]}).url == f"http://shop.test{url}"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_changes_nothing(encoding):
    text = description('<Url template="/s?q={searchTerms}"/>')
    clean = read_description(f"\n{text}".encode(), ADDRESS, URL)
    assert clean is not None
    assert read_description(text.encode(encoding), ADDRESS, URL) == clean


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<html><body>Not found</body></html>",
        description('<Url method="post" template="/s?q={searchTerms}"/>'),
        description('<Url type="&#xD800;" template="/s?q={searchTerms}"/>'),
        description('<Url rel="self" template="/osd.xml"/>'),
        description('<Url template="ftp://shop.test/{searchTerms}"/>'),
    ],
)
def test_anything_else_gives_none(text):
    assert read_description(text.encode(), ADDRESS, URL) is None


def test_a_description_cannot_read_our_files(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    text = f"""<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]><OpenSearchDescription>
        <ShortName>&e;</ShortName><Url template="/s?q={{searchTerms}}"/></OpenSearchDescription>"""
    assert read_description(text.encode(), ADDRESS, URL).heading == ""


def test_a_description_of_pages_and_of_data_gives_a_source_for_each():
    text = description(
        '<Url type="application/rss+xml" template="/s?q={searchTerms}&amp;as=rss"/>'
        '<Url type="application/atom+xml" template="/s?q={searchTerms}&amp;as=atom"/>'
        '<Url type="text/html" template="/s?q={searchTerms}"/>'
    )
    page, data = opensearch.read_description(parse_xml(text.encode()), ADDRESS, URL)
    assert (page.endpoint, data.endpoint.accept) == (None, "application/atom+xml")
    assert page.fingerprint != data.fingerprint


def test_extensions_are_fields_and_an_empty_optional_parameter_is_left_out():
    text = description(
        '<Url type="application/atom+xml" xmlns:o="http://a9.com/-/spec/opensearch/1.1/" '
        'xmlns:t="http://a9.com/-/opensearch/extensions/time/1.0/" indexOffset="0" template="/s?'
        "q={o:searchTerms}&amp;by={atom:author?}&amp;t={t:start?}/{t:end?}&amp;i={o:startIndex?}"
        '&amp;n={count?}&amp;l={language?}"/>'
    )
    form = read_description(text.encode(), ADDRESS, URL)
    assert [field.type for field in form.fields] == ["search", "text", "date", "date"]
    assert (form.endpoint.offset, form.endpoint.first) == ("i", 0)
    assert form.request.url == "http://shop.test/s?q=&n=50"
    asked = search_request(form, {"atom:author": ["A&B"], "t:start": ["2001-02-03"]})
    assert asked.url == "http://shop.test/s?q=&by=A%26B&t=2001-02-03/&n=50"
