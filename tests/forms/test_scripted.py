import pytest

from crawler.forms.scripted import looks_script_built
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
