import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.errors import RefusedError
from crawler.net.urls import resolve
from crawler.seeding.sitemaps import MAX_ENTRIES, Sitemap, read_sitemap
from crawler.settings import Settings

PAGES = Sitemap(("http://books.test/a?b&c", "http://books.test/d"))
URLSET = """<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="urn:image">
<url><image:image><image:loc>http://books.test/a.png</image:loc></image:image>
  <loc> http://books.test/a?b&amp;c </loc></url>
<url><loc><![CDATA[/d]]></loc></url><url><loc>mailto:a@books.test</loc></url><url/>
</urlset>"""


def read(body, **settings):
    body = body.encode() if isinstance(body, str) else body
    return read_sitemap(body, "http://books.test/sitemap.xml", Settings(**settings))


@pytest.mark.parametrize(
    "body",
    [
        URLSET,
        "\ufeff\n" + URLSET,
        URLSET.removesuffix("</urlset>"),
        URLSET.replace("UTF-8", "UTF-16").encode("utf-16"),
        gzip.compress(URLSET.encode(), mtime=0),
        URLSET.replace("&amp;", "&"),
        URLSET.replace("&amp;", "&#x26;"),
        URLSET.replace(" http://books.test/a?b&amp;c ", "<![CDATA[/a?b&c]]>"),
        "http://books.test/a?b&c\r\n\r\nhttp://books.test/d\r\n",
        "<rss><channel><link>/</link><item><link>/a?b&amp;c</link></item>"
        "<item><link>/d</link></item></channel></rss>",
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link rel="edit" href="/e"/>'
        '<link href="/a?b&amp;c"/></entry><entry><link href="/d"/></entry></feed>',
    ],
    ids=["xml", "mark", "cut", "utf-16", "gzip", "bare", "number", "cdata", "text", "rss", "atom"],
)
def test_each_format(body):
    assert read(body) == PAGES


def test_an_index():
    index = "<sitemapindex><sitemap><loc>/1.xml.gz</loc></sitemap></sitemapindex>"
    assert read(index) == Sitemap(sitemaps=("http://books.test/1.xml.gz",))


@pytest.mark.parametrize("body", ["", "Not found", "<html><a href='/a'>Home</a>", b"\xff\x00"])
def test_what_is_no_sitemap_lists_nothing(body):
    assert read(body) == Sitemap()


def test_an_entry_that_is_no_text_costs_only_itself():
    broken = '<url xmlns="&#xD800;"><loc>/&#xD800;</loc></url>'
    assert read(f"<urlset>{broken}<url><loc>/d</loc></url></urlset>").pages[-1] == PAGES.pages[1]


@given(st.integers(0, len(URLSET)), st.binary(max_size=8))
def test_damage_anywhere_gives_only_urls(at, junk):
    whole = URLSET.encode()
    assert all(resolve(url) == url for url in read(whole[:at] + junk + whole[at:]).pages)


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "private").write_text("private")
    declared = f'<!DOCTYPE urlset [<!ENTITY a SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    found = read(declared + "<urlset><url><loc>/a&a;</loc></url></urlset>")
    assert found.pages == ("http://books.test/a&a;",)


def test_limits():
    with pytest.raises(RefusedError, match="larger than 5,000 bytes"):
        read(gzip.compress(bytes(5001)), max_body_bytes=1000)
    many = "".join(f"<url><loc>/{n}</loc></url>" for n in range(MAX_ENTRIES + 5))
    assert len(read(f"<urlset>{many}</urlset>").pages) == MAX_ENTRIES


def test_a_bare_ampersand_spoils_no_address():
    paths = ["/a?x=1&copy=2&reg;", "/b?x=1&amp;y=2", "/c?x&amp;amp;y"]
    found = read(f"<urlset>{''.join(f'<url><loc>{p}</loc></url>' for p in paths)}</urlset>")
    wanted = ["/a?x=1&copy=2&reg;", "/b?x=1&y=2", "/c?x&amp;y"]
    assert found.pages == tuple(f"http://books.test{path}" for path in wanted)


def test_the_protocols_largest_sitemap_is_read_to_its_end():
    entries = (f"<url><loc>/{n}</loc>{' ' * 10_000}</url>" for n in range(5200))
    body = f"<urlset>{''.join(entries)}</urlset>".ljust(50 * 2**20)
    assert read(body).pages[-1] == "http://books.test/5199"


def test_reading_ends_at_a_tag_with_endless_attributes():
    endless = " ".join(f'a{n}=""' for n in range(100_000))
    found = read(f"<urlset><url><loc>/d</loc></url><url {endless}><loc>/e</loc></url></urlset>")
    assert found.pages == PAGES.pages[1:]
