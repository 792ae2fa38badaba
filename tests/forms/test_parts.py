from crawler.forms.submission import build_request
from tests.support.forms import form_of

MENU = "<a href=/x>Section</a>" * 8
LOGIN = """<div>User <input name=L$User> Password <input type=password name=L$Password>
    <input type=submit name=L$Go value="Log in"></div>"""
BOX = "<div><input name=H$txtSearch><input type=submit name=H$Go value=Search></div>"
NEWSLETTER = "<div>Newsletter <input name=F$txtEmail><input type=submit name=F$Go value=Join></div>"
JOBS = """<div>Keywords <input name=M$Words> Location <select name=M$Place><option>All</select>
    <a href="javascript:__doPostBack('M$Find','')">Find jobs</a></div>"""


def aspnet(*parts, path="default.aspx"):
    state = "<input type=hidden name=__VIEWSTATE value=v>"
    return form_of(f"<form method=post action={path}>{state}{''.join(parts)}</form>")


def search_part(form):
    return [field.name for field in form.fields if field.searches and field.type != "hidden"]


def test_the_search_part_is_found_and_submitted_by_its_own_button():
    form = aspnet(LOGIN, BOX, MENU, NEWSLETTER)
    assert (form.searchable, search_part(form)) == (True, ["H$txtSearch", "H$Go"])
    assert "L%24Go=" in form.request.body
    assert build_request(form, {"H$txtSearch": "tea"}).body == (
        "__VIEWSTATE=v&L%24User=&L%24Password=&H%24txtSearch=tea&H%24Go=Search&F%24txtEmail="
    )


def test_a_page_with_no_search_part_is_not_searchable():
    assert not aspnet(LOGIN, MENU, NEWSLETTER).searchable


def test_the_pages_own_search_beats_the_sites_box_and_may_post_back_by_link():
    form = aspnet(BOX, MENU, JOBS)
    assert search_part(form) == ["M$Words", "M$Place"]
    assert build_request(form, {"M$Words": "nurse"}).body == (
        "__VIEWSTATE=v&H%24txtSearch=&M%24Words=nurse&M%24Place=All&__EVENTTARGET=M%24Find"
    )


def test_a_search_part_with_no_button_needs_a_browser():
    form = aspnet("<input name=H$txtSearch placeholder=Search>", LOGIN)
    assert (search_part(form), form.needs_browser) == (["H$txtSearch"], True)


def test_the_sites_box_is_one_form_whatever_else_a_page_holds():
    plain = aspnet(BOX)
    assert aspnet(BOX, MENU, LOGIN, NEWSLETTER, path="/a.aspx").fingerprint == plain.fingerprint
    assert aspnet(BOX, MENU, JOBS).fingerprint != plain.fingerprint


def test_any_other_long_form_keeps_all_its_filters():
    colour = "<select name=c><option>Red</select>"
    form = form_of(f"<form action=/s>{BOX}{MENU * 6}{colour}{MENU}{NEWSLETTER}</form>")
    assert search_part(form) == ["H$txtSearch", "H$Go", "c"]
