import pytest

from tests.support.forms import form_of, forms_of


@pytest.mark.parametrize(
    "markup",
    [
        "<input type=search>",
        "<div class=site-search><input id=x><button>Go</button></div>",
        "<input placeholder=Rechercher><input placeholder=Rechercher>",
        "Where <input id=a> Check in <input id=b><button>Search hotels</button>",
    ],
)
def test_a_search_box_outside_any_form_needs_a_browser(markup):
    box = form_of(markup)
    assert (box.kind, box.index, box.searchable, box.needs_browser) == ("box", None, True, True)
    assert forms_of(markup, "http://shop.test/other", skip={box.fingerprint}) == []


@pytest.mark.parametrize(
    "markup",
    [
        "<input name=qty value=1><button>Add</button>",
        "<input placeholder='Your email'><button>Subscribe</button>",
        "<input type=checkbox id=search-toggle>",
        "<input aria-label='Cookie list search' placeholder=Search>",
    ],
)
def test_other_loose_controls_are_no_form(markup):
    assert forms_of(markup) == []
