import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.pages.links import LinkMemo, read_links
from crawler.pages.parse import parse_page


def links_of(markup, url="http://shop.test/a/b.html", memo=None):
    return read_links(parse_page(url, f"<meta charset=utf-8>{markup}".encode()), memo)


def urls_of(*args, **kwargs):
    return [link.url for link in links_of(*args, **kwargs)]


def test_each_web_address_is_given_once_in_order():
    markup = """<a href=c.html#top>c</a> <a href='mailto:x@y.test'>m</a> <a>no</a> <a href=''>e</a>
        <map><area href=/map></map> <iframe src=//other.test/f></iframe> <a href=c.html>again</a>
        <a href='http://[x'>broken</a> <a href='javascript:go()'>j</a>"""
    assert urls_of(markup) == [
        "http://shop.test/a/c.html",
        "http://shop.test/map",
        "http://other.test/f",
    ]


@pytest.mark.parametrize(
    "content", ["0; URL=next.html", "0;url='next.html'", "5,next.html", " 0.5 ; Url = next.html"]
)
def test_a_refresh_is_a_link_that_loads_itself(content):
    first, second = links_of(f'<meta http-equiv=Refresh content="{content}"><a href=/x>x</a>')
    assert (first.url, first.loads_itself) == ("http://shop.test/a/next.html", True)
    assert not second.loads_itself


def test_a_refresh_with_no_address_is_no_link():
    assert urls_of("<meta http-equiv=refresh content=300>") == []


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<a href=x> Advanced\n<b>search</b></a>", "Advanced search"),
        ("<a href=x><img alt='Find a book'></a>", "Find a book"),
        ("<a href=x aria-label=Search><svg></svg></a>", "Search"),
        ("<a href=x><img></a> <a href=x>Pets</a> <a href=./x>Search</a>", "Pets | Search"),
    ],
)
def test_text(markup, text):
    assert [link.text for link in links_of(markup)] == [text]


@pytest.mark.parametrize(
    ("markup", "nofollow"),
    [
        ("<a href=x rel='noopener NoFollow'>", True),
        ("<a href=x rel=ugc>", True),
        ("<a href=x rel=nofollow></a><a href=x></a>", False),
        ("<a href=x rel=drugcheck>", False),
    ],
)
def test_nofollow(markup, nofollow):
    assert links_of(markup)[0].nofollow is nofollow


def test_a_menus_entries_share_a_place_whichever_is_active():
    one, two, prose = links_of(
        """<body class=home><header><div><ul class='menu-3 wide'><li class=active><a href=1>1</a>
        <li><a href=2>2</a></ul></div></header><p>Try our <a href=3 title=Finder>tool</a> now."""
    )
    assert one.place == two.place == "/header/ul.menu-/li"
    assert (prose.place, prose.around) == ("/p", "Try our Finder now.")


@pytest.mark.parametrize(
    "entries",
    [
        "<ul><li><a href=1>One</a> rare <i>books</i><li><a href=2>Two</a> cars</ul>",
        "<dl><dt><a href=1>One</a><dd>rare books<dt><a href=2>Two</a><dd>cars</dl>",
        "<table><tr><td><a href=1>One</a><td>rare books<tr><td><a href=2>Two</a><td>cars</table>",
        "<h3><a href=1>One</a></h3><p>rare books</p><h3><a href=2>Two</a></h3><p>cars</p>",
        "<b><a href=1>One</a></b> rare books<br><b><a href=2>Two</a></b> cars",
    ],
)
def test_a_directory_entry_has_its_own_description_and_its_sections_heading(entries):
    said = [(link.heading, link.description) for link in links_of(f"<h2>Shops</h2>{entries}")]
    assert said == [("Shops", "rare books"), ("Shops", "cars")]


def test_the_memo_leaves_out_what_earlier_pages_gave():
    memo, markup = LinkMemo(), "<a href=/root>r</a><a href=near>n</a><a href=?p=2>q</a>"
    assert len(urls_of(markup, "http://shop.test/a/1", memo)) == 3
    assert urls_of(markup, "http://shop.test/a/2", memo) == ["http://shop.test/a/2?p=2"]
    assert urls_of(markup, "http://shop.test/b/", memo) == [
        "http://shop.test/b/near",
        "http://shop.test/b/?p=2",
    ]


references = st.lists(
    st.sampled_from(["/", "a", "..", "?", "#", " ", "http:", "https:", "//", "s.test", "\\", "."]),
    max_size=4,
).map("".join)
addresses = st.sampled_from(
    [
        f"{scheme}://s.test/{path}"
        for scheme in ("http", "https")
        for path in ("", "a", "a/", "a?x/")
    ]
)


@given(st.lists(st.tuples(addresses, st.lists(references, max_size=6)), max_size=6))
def test_the_memo_never_hides_an_address_that_was_not_given(pages):
    memo, with_memo, without = LinkMemo(), set(), set()
    for url, hrefs in pages:
        markup = "".join(f'<a href="{href}">x</a>' for href in hrefs)
        with_memo.update(urls_of(markup, url, memo))
        without.update(urls_of(markup, url))
    assert with_memo == without


@pytest.mark.parametrize(
    ("charset", "href", "path"),
    [
        ("iso-8859-1", "/été?q=été&amp;p=2#é", "/%C3%A9t%C3%A9?q=%E9t%E9&p=2"),
        ("iso-8859-1", "/x#a?é", "/x"),
        ("iso-8859-1", "/?q=&#1078;", "/?q=%26%231078%3B"),
        ("windows-1251", "/?q=жук%20a", "/?q=%E6%F3%EA%20a"),
        ("shift_jis", "/?q=本", "/?q=%96%7B"),
        ("utf-8", "/?q=é", "/?q=%C3%A9"),
        ("utf-16", "/?q=é", "/?q=%C3%A9"),
    ],
)
def test_a_query_is_in_the_pages_encoding(charset, href, path):
    body, kind = f'<a href="{href}">a</a>'.encode(charset), f"text/html; charset={charset}"
    page = parse_page("http://shop.test/", body, {"content-type": kind})
    assert [link.url for link in read_links(page)] == [f"http://shop.test{path}"]
    assert page.resolve(page.root.find(".//a").get("href")) == f"http://shop.test{path}"
