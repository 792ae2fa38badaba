import pytest

from crawler.forms.scripted import is_worth_rendering, looks_script_built
from tests.support.forms import page_of

SCRIPT = "<script src=app.js></script>"
ARTICLE = "<p>Words that the server wrote, with <a href=/x>a link</a>.</p>" * 12


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (SCRIPT, True),
        (f"{SCRIPT}<body><noscript>{'Please turn scripts on. ' * 20}</noscript><p>Loading", True),
        (f"{ARTICLE}<div id=root></div>{SCRIPT}", True),
        (f"{ARTICLE}<div id=job-search></div>{SCRIPT}", True),
        (f"{ARTICLE}<input name=q><div id=search-hints></div>{SCRIPT}", False),
        (f"<div id=root>{ARTICLE}</div>{SCRIPT}", False),
        (f"<form><input name=q></form>{SCRIPT}", False),
        ("<div id=root></div><script type=application/ld+json>{}</script>", False),
        ("", False),
    ],
    ids=range(9),
)
def test_only_pages_that_wait_for_a_script_are_worth_rendering(markup, expected):
    assert looks_script_built(page_of(markup)) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (f"<table><thead><tr><th>Title</thead></table>{SCRIPT}", True),
        ("<table id=a><tr><th>Title<tr><td>Emma</table><script>filter('#a')</script>", True),
        (f"<input name=q><div id=books-grid></div>{SCRIPT}", True),
        (f"<table id=a><tr><th>Title<tr><td>Emma</table>{SCRIPT}", False),
        ("<table><thead><tr><th>Title</thead></table>", False),
    ],
    ids=range(5),
)
def test_a_full_page_is_rendered_if_a_list_in_it_is_left_to_a_script(markup, expected):
    page = page_of(ARTICLE + markup)
    assert (is_worth_rendering(page), looks_script_built(page)) == (expected, False)
