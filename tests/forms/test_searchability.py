"""None of these forms is among the model's training examples."""

import pytest

from tests.support.forms import form_of

SEARCHES = [
    "<form action=/><input name=s placeholder='Search…'></form>",
    "<form method=post>Author <input name=au> Title <input name=ti><button>Find</button>",
    "<form method=post><input name=begriff><input type=submit value=Suchen></form>",
    "<form method=post><input name=slovo><input type=submit value=Найти></form>",
    """<form action=/stay>Check-in <input name=ci type=date> Check-out <input name=co type=date>
        Guests <select name=g><option>1</select><button>See rooms</button></form>""",
    """<form action=/stock><select name=brand><option value="">All makes<option>Kia</select>
        <select name=top><option value="">Max price<option>5000</select><button>Show</button>""",
]
OTHERS = [
    "<form method=post>User <input name=u> <input type=password name=p><button>Log in</button>",
    "<form method=post><input name=addr placeholder=E-Mail><button>Abonnieren</button></form>",
    "<form method=post>Name <input name=n><textarea name=m></textarea><button>Send</button>",
    "<form method=post action=/basket><input name=quantity value=1><button>Add to cart</button>",
    """<form action=/search><input type=hidden name=q value=x>
        <select name=orderby><option>Newest<option>Cheapest</select></form>""",
    """<form><select onchange=go()><option>Go to<option value=/a.html>A<option value=/b.html>B
        </select></form>""",
    "<form method=post action=/poll><input type=radio name=a>Yes<button>Vote</button></form>",
    "<form action=/search><input type=hidden name=q value=x><button>Search again</button></form>",
]


@pytest.mark.parametrize("markup", SEARCHES)
def test_search_forms_are_searchable(markup):
    form = form_of(markup)
    assert form.searchable
    assert 0.5 <= form.search_probability <= 1


@pytest.mark.parametrize("markup", OTHERS)
def test_other_forms_are_not(markup):
    assert not form_of(markup).searchable


@pytest.mark.parametrize(
    ("markup", "needs_browser"),
    [
        ("<form><input type=search name=q></form>", False),
        ("<form><input type=search><select name=in><option>All</select></form>", True),
        ("<form action='javascript:find()'><input type=search name=q></form>", True),
        ("<form onsubmit='find(); return false;'><input type=search name=q></form>", True),
        ("<form onsubmit='if (!q.value) return false;'><input type=search name=q></form>", False),
        (
            "<form action=/s onsubmit='find(); return false'><input type=search name=q></form>",
            False,
        ),
    ],
)
def test_a_search_that_only_a_script_sends_needs_a_browser(markup, needs_browser):
    form = form_of(markup)
    assert (form.searchable, form.needs_browser) == (True, needs_browser)
