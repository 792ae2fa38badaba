import pytest

from crawler.operations.query_url import choose_form, query_reading
from crawler.querying.model import collect
from tests.support.querying import local

FORM = """<form action=/results><input type=search name=q><label>Genre <select name=genre>
<option value="">All genres<option selected>Fiction<option>Poetry</select></label>
<button>Search</button></form>"""


@pytest.mark.parametrize(("given", "said"), [({}, True), ({"genre": "Poetry"}, False)])
def test_a_narrow_choice_that_the_site_made_is_named(serve, given, said):
    web, criteria = serve({"/": FORM, "/results": "<p>No results found."}), {"q": "emma", **given}
    reading = choose_form(web.url, criteria, local())
    [report] = collect(query_reading(reading, criteria, local())).reports
    assert any('"Fiction"' in note and '"All genres"' in note for note in report.notes) is said
