import pytest

from crawler.pages.parse import parse_page
from crawler.protocols.pointers import find_pointers

URL = "http://lib.test/about/"


def pointers(markup, **headers):
    body = markup.encode()
    page = parse_page(URL, body, headers)
    found = find_pointers(page, body)
    assert found == find_pointers(page)  # the quick look at the bytes loses none
    return [(each.kind, each.url.removeprefix("http://lib.test")) for each in found]


@pytest.mark.parametrize(
    ("markup", "kind", "url"),
    [
        (
            "<link rel=search type=application/opensearchdescription+xml href=/d>",
            "opensearch",
            "/d",
        ),
        ('<link rel=start type="application/atom+xml;profile=opds-catalog" href=/c>', "opds", "/c"),
        ("<a type=application/opds+json href=/c>Books</a>", "opds", "/c"),
        ("<link rel=service-desc href=/api>", "openapi", "/api"),
        ("<link rel=data type=application/json href=/collections>", "ogc-api", "/collections"),
        ('<a href="/x?verb=ListRecords&set=a">Feed</a>', "oai-pmh", "/x?verb=ListRecords&set=a"),
        ("<a href=conformance?f=html>Classes</a>", "ogc-api", "/about/conformance?f=html"),
        ("<a href=/OAI/request>Harvest us</a>", "oai-pmh", "/OAI/request"),
        ("<a href=../cat>Our SRU server</a>", "sru", "/cat"),
        ("<a href=/db?operation=explain>Catalogue</a>", "sru", "/db?operation=explain"),
        ("<a href=http://lib.test:210/sru>x</a>", "sru", ":210/sru"),
        (
            "<a href=//api.lib.test/openapi.yaml>x</a>",
            "openapi",
            "http://api.lib.test/openapi.yaml",
        ),
        ("<p>The OAI-PMH base URL is <code>http://lib.test/h</code>.", "oai-pmh", "/h"),
        ("<p>Point your reader at http://lib.test/opds/.", "opds", "/opds/"),
        ("<script>show({url: '/v3/api-docs'})</script>", "openapi", "/v3/api-docs"),
        ("<x-manual spec-url=/swagger.json></x-manual>", "openapi", "/swagger.json"),
    ],
)
def test_a_page_points_to_an_endpoint(markup, kind, url):
    assert pointers(markup) == [(kind, url)]


def test_a_link_header_does_too():
    header = (
        '</a.css>; rel=preload, </d>; title="a, b"; rel="search";'
        ' type="application/opensearchdescription+xml",</api>;rel=service-desc'
    )
    assert pointers("<p>Hello", link=header) == [("opensearch", "/d"), ("openapi", "/api")]


@pytest.mark.parametrize(
    "markup",
    [
        "<link rel=search href=/search.html><link rel=alternate type=application/rss+xml href=/f>",
        "<link rel=search type=application/opensearchdescription+xml href=file:///x>",
        "<a href=https://www.openarchives.org/OAI/>OAI-PMH</a>",
        "<a href=/collections/shoes>Shoes</a> <a href=/joaima>Oaike</a> <a href=#oai>OAI</a>",
        "<link rel=data href=/numbers.csv><p>See http://lib.test/hours.",
    ],
)
def test_other_links_are_no_pointers(markup):
    assert pointers(markup) == []
