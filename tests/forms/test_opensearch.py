import pytest

from crawler.forms.opensearch import description_links, read_description
from crawler.forms.submission import build_request
from tests.support.forms import URL, page_of

ADDRESS = "http://shop.test/meta/osd.xml"


def description(inside):
    return (
        '<?xml version="1.0"?><OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">'
        f"<ShortName> Shop </ShortName>{inside}</OpenSearchDescription>"
    )


def test_a_page_names_its_descriptions():
    link = "<link rel=search type=application/opensearchdescription+xml href={}>".format
    markup = link("/meta/osd.xml") * 2 + link("file:///x") + "<link rel=search href=/search.html>"
    assert description_links(page_of(markup)) == [ADDRESS]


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
    assert build_request(form, {"searchTerms": "é"}).url == f"http://shop.test{url}"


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
