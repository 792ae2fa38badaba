from urllib.parse import unquote

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.addons.contexts.analysis.content import read_content
from crawler.addons.contexts.analysis.display import LinkTargets, display
from crawler.addons.contexts.analysis.terms import key_of
from crawler.addons.contexts.analysis.trie import PhraseTrie, find_phrases
from crawler.pages.parse import parse_page

URL = "http://site.test/page"


def trie(*phrases, url="http://far.test/"):
    return PhraseTrie((key_of(phrase), url) for phrase in phrases)


def shown(html, *phrases, ratings=(), images=False):
    page = read_content(parse_page(URL, html.encode(), {"content-type": "text/html;charset=utf-8"}))
    addresses = LinkTargets(lambda url: f"/open?{url}", lambda _: "/phrase", lambda _: images)
    found = display(page.page, [trie(*phrases)], dict(ratings), addresses)
    return lxml.html.fromstring(f"<div>{found.html}</div>")


def added(root):
    return [link.text for link in root.find_class("added")]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Kate Bush sang", ["Kate Bush"]),
        ("Kate Bush fan club", ["Kate Bush fan club"]),
        ("Kate Bush fan mail", ["Kate Bush"]),
        ("Kate. Bush", ["Bush"]),
        ("ambush, bushel", []),
        ("KATE\n BUSH's", ["KATE\n BUSH"]),
        ("Cafe\u0301 or cafés", ["Cafe\u0301", "cafés"]),
    ],
)
def test_the_longest_phrase_of_any_trie_wins(text, found):
    tries = [trie("Bush", "Kate Bush fan club"), trie("Kate Bush", "Café")]
    assert [text[match.start : match.end] for match in find_phrases(text, tries)] == found


def test_a_phrase_that_leads_only_to_this_page_is_not_linked():
    assert list(find_phrases("Memex", [trie("Memex", url=URL)], URL)) == []


def test_links_and_code_are_left_alone():
    html = '<a href="/x"><b>Memex</b></a> <code>Memex</code><pre>Memex</pre><i>a</i> Memex & Bush.'
    root = shown(html, "Memex", "Bush")
    assert added(root) == ["Memex", "Bush"]
    assert root.xpath("//a//a | //code//a | //pre//a") == []


def test_a_phrase_is_linked_again_only_further_on():
    assert added(shown(f"<p>Memex, Memex.<p>{'word ' * 300} Memex", "Memex")) == ["Memex"] * 2


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["Kate", "Bush", " ", ". ", "<b>", "</b>", "<br>", "&lt;", "\x0b"]))
)
def test_linking_never_changes_the_text(pieces):
    html = "<p>" + "".join(pieces)
    assert shown(html, "Kate Bush", "Bush").text_content() == shown(html).text_content()


def test_nothing_is_left_that_could_run_load_or_pass_for_ours():
    root = shown(
        """<base href="http://other.test/"><meta http-equiv="refresh" content="0;url=/x">
        <p id="context" class="card" style="position:fixed" onclick="go()">Words of the page
        <script>go()</script><iframe src="/x"></iframe><link rel="stylesheet" href="/x">
        <form action="/read/profile/erase"><input name="sure"><button>Go</button></form>
        <a class="added" href="javascript:go()" title="Ours">a</a> <a href="/read" ping="/x">b</a>
        <img src="/pixel" srcset="/pixel 2x" alt="A desk"><video poster="/x"></video>"""
    )
    assert {element.tag for element in root.iter()} == {"div", "p", "a", "span"}
    assert {pair for element in root.iter() for pair in element.items() if pair[1]} == {
        ("id", "page-context"),
        ("href", "/open?http://other.test/read"),
        ("class", "picture"),
    }


def test_images_are_loaded_when_asked_for_and_name_no_referrer():
    (image,) = shown('<img src="blank.gif" data-src="a.png">', images=True).iter("img")
    assert image.get("src") == "http://site.test/a.png"
    assert image.get("referrerpolicy") == "no-referrer"


def test_rated_links_carry_a_mark():
    root = shown('<a href="/a#x">a</a><a href="/b">b</a>', ratings={"http://site.test/a": 1})
    assert [link.get("title") for link in root.iter("a")] == ["You rated this page bad", None]


def test_links_inside_the_page_still_find_their_place():
    root = shown('<a href="#n1">1</a><a href="#n2">2</a><p id="n1">One</p><a name="n2">Two</a>')
    assert root.xpath("//@href") == [f"#{name}" for name in root.xpath("//@id")]


@pytest.mark.parametrize("html", ["", "<title>Only</title>", "<frameset></frameset>", "<b>" * 900])
def test_a_page_with_nothing_to_show_shows_nothing(html):
    assert shown(html).text_content() == ""


@pytest.mark.parametrize(
    ("text", "linked"),
    [
        ("What did Bush foresee? A memex.", ["Bush", "memex"]),
        ("Prune each bush.", []),
        ("Bush roses are hardy, so prune each bush.", []),
        ("The first time, in the New Year.", ["New Year"]),
    ],
)
def test_common_words_are_linked_only_as_names(text, linked):
    assert added(shown(f"<p>{text}", "Bush", "memex", "first time", "new year")) == linked


PROSE = "<p>" + "The rest of the page goes on at some length. " * 20
PLACES = '<a href="#a">Kept</a> <a href="#b">two</a> <a href="#c">three</a>'


@pytest.mark.parametrize(
    ("markup", "is_kept"),
    [
        ('<div id="lunch-menu"><h2>Kept</h2><p>Soup with <a href="/b">bread</a>, 4</div>', True),
        ('<section id="celestial-navigation"><p>Kept: take a sight at noon</section>', True),
        ('<h2 id="navigation"><a href="#navigation">Kept</a></h2>', True),
        ('<section id="the-sidebar"><h2>The sidebar</h2><p>Kept</section>', True),
        ('<a href="#note">1</a><aside id="note">Kept, as <a href="/x">he</a> said</aside>', True),
        (f"<nav>{PLACES}</nav>", True),
        ('<ul id="main-menu"><li><a href="/">Kept</a> | <li><a href="/b">Shop</a></ul>', False),
        ('<div class="navigation"><a href="/"><img alt="Kept"></a></div>', False),
        ('<nav><a href="#main">Kept</a></nav>', False),
        ('<div id="footer">Kept, since 1999</div>', False),
    ],
)
def test_a_name_alone_does_not_make_content_a_menu(markup, is_kept):
    assert ("Kept" in shown(markup + PROSE).text_content()) == is_kept


def test_every_kind_of_anchor_is_kept_and_other_pages_open_at_theirs():
    places = (
        '<main id="a"><a id="x" name="b"></a><a id="menu"></a><font id="c d">Text</font></main>'
    )
    links = "".join(f'<a href="#{name}">Go</a>' for name in ("a", "b", "x", "menu", "c%20d"))
    root = shown(f'{places}{links}<a href="#">Up</a><a href="/far#part-2">Far</a>')
    *inside, up, far = root.xpath("//a/@href")
    assert {unquote(href[1:]) for href in inside} == set(root.xpath("//@id")) and len(inside) == 5
    assert (up, far) == ("#", "/open?http://site.test/far#page-part-2")
