import pytest

from crawler.addons.contexts.analysis.mining import cut_into_phrases
from tests.support.namesakes import PAGES, hypertext, mined


@pytest.mark.parametrize(
    ("label", "phrases"),
    [
        ("More on Vannevar Bush", ["Vannevar Bush"]),
        ("about Vannevar Bush and the Memex", ["Vannevar Bush", "Memex"]),
        ("Hounds of Love", ["Hounds of Love", "Hounds"]),
        ("Xanadu: a history (pdf)", ["Xanadu"]),
        ("the Memex home page", ["Memex"]),
        ("New York", ["New York"]),
        ("Next page", []),
        ("Click here", []),
        ("available", []),
        ("microfilm", ["microfilm"]),
        ("« 12 »", []),
    ],
)
def test_a_label_is_cut_into_phrases(label, phrases):
    assert [" ".join(words) for words in cut_into_phrases(label)] == phrases


def test_links_are_strong_or_weak_and_navigation_is_dropped():
    links = {(k.phrase, k.url[16:]): k.strong for k in mined("/hypertext/pioneers").links}
    assert links[("Vannevar Bush", "/people/vannevar")]
    assert links[("Memex", "/people/vannevar")]
    assert links[("Bush", "/people/vannevar")] is False
    assert {url for _, url in links} == {"/people/vannevar", "/people/nelson"}


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="/m">http://memex.test/</a>',
        '<a href="/m" rel="nofollow">Memex</a>',
        '<a href="#top">Memex</a>',
        '<a href="javascript:memex()">Memex</a>',
        '<span class="main-menu"><a href="/m">Memex</a></span>',
        '<a hidden href="/m">Memex</a>',
    ],
)
def test_what_is_not_a_recommendation_is_not_mined(markup):
    assert mined("/a", hypertext("Hypertext", markup)).links == ()


def test_a_wrapper_that_is_named_after_its_menu_is_still_content():
    html = f'<div class="with-sidebar">{PAGES["/hypertext/history"]}</div>'
    assert [link.phrase for link in mined("/a", html).links] == ["Xanadu"]


def test_the_digest_follows_the_content_and_not_the_frame():
    html = PAGES["/garden"]
    same = html.replace("Gift shop", "Sale") + "<script>token = 1</script>"
    assert mined("/garden").digest == mined("/garden", same).digest
    assert mined("/garden").digest != mined("/garden", html.replace("/compost", "/peat")).digest


def test_a_common_word_is_mined_only_where_the_page_uses_it_as_a_name():
    markup = '<a href="/a">Introduction</a>. Then came <a href="/b">Bush</a>.'
    assert [link.phrase for link in mined("/x", hypertext("Notes", markup)).links] == ["Bush"]
