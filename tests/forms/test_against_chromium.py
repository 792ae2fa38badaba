"""Ownership and submission, with a real browser as the judge."""

import random
import re

import pytest

from crawler.forms.reader import read_forms
from crawler.pages.parse import parse_page
from tests.support.web import Answer

SUBMISSIONS = {
    "no action": "<form><input name=q value='a b+c&d~*'></form>",
    "no entries": "<form action=/s?old=1></form>",
    "fragment": "<form action='/s?x#part'><input name=q></form>",
    "base": "<base href=/deep/er/><form action=../s><input name=q></form>",
    "base, no action": "<base href=/deep/><form><input name=q></form>",
    "post keeps the query": "<form method=PoSt action='/s?k=é'><input name=é value=€></form>",
    "form attribute": """<input form=f name=a><form id=f action=/s><input name=b>
        <input name=c form=nowhere><input name=d form=""></form><button form=f name=go>""",
    "disabled fieldsets": """<form action=/s><fieldset disabled><legend><input name=a>
        <fieldset disabled><input name=b></fieldset></legend><legend><input name=c></legend>
        <fieldset><legend><input name=d></legend></fieldset></fieldset><input name=e></form>""",
    "selects": """<form action=/s><select name=a><option selected>1<option selected>2</select>
        <select name=b size=3><option>1</select><select name=c><option disabled selected>x<option>y
        </select><select name=d><optgroup disabled><option>1</optgroup><option> a\n b&nbsp;</select>
        <select name=e multiple><option selected value="">1<option selected>2</select>
        <select name=f></select><select name=g size=1><option label=L>t</select></form>""",
    "ticks": """<form action=/s><input type=checkbox name=a value=1 checked><input name=m>
        <input type=checkbox name=a checked><input type=checkbox name=b value="" checked>
        <input type=radio name=r value=1 checked><input type=radio name=r checked disabled>""",
    "typed values": """<form action=/s><input type=number name=a value=1,5>
        <input type=number name=b value=-1e3><input type=date name=c value=2023-02-30>
        <input type=date name=d value=2024-02-29><input type=time name=e value=9:00>
        <input type=color name=f><input type=color name=g value=#AABBCC>
        <input type=email name=h value=" a@b.c "><input type=whatever name=i value="x&#10;y">
        <input type=datetime-local name=j value="2024-01-02 03:04:00">
        <input type=month name=k value=2024-13><input type=hidden name=l value="x&#10;y"></form>""",
    "sliders": """<form action=/s><input type=range name=a><input type=range name=b min=1 max=4>
        <input type=range name=c value=500><input type=range name=d min=0 max=1 step=.1 value=.26>
        <input type=range name=e min=0 max=10 step=4 value=10></form>""",
    "special names": """<form action=/s><input type=hidden name=_charset_>
        <input name=q dirname=q.dir><input type=file name=f><input name=""></form>""",
    "button without a value": "<form action=/s><input type=submit name=go></form>",
    "image without a name": "<form action=/s><input type=image></form>",
    "disabled first button": """<form action=/s><button name=a disabled></button>
        <button name=b type=odd value=1></button></form>""",
    "button overrides": """<form action=/s method=post><input name=q value="a b">
        <button formaction=/t formenctype=text/plain></button></form>""",
    "method override": "<form action=/s?a method=post><input name=q><button formmethod=get></form>",
    "empty override": "<form action=/s method=post><input name=q><button formaction=''></form>",
    "multipart": """<form action=/s method=post enctype=Multipart/Form-Data><input type=file name=f>
        <input name='a"b' value=é><textarea name=t>\n\na\nb</textarea></form>""",
    "multipart by get": "<form action=/s enctype=multipart/form-data><input name=q></form>",
    "unencodable": "<form action=/s accept-charset='bogus latin1'><input name=q value=é世></form>",
    "utf-16": "<form action=/s accept-charset=utf-16><input name=q value=é></form>",
    "end tags as text": """<form action=/s><textarea name=t></form></BODY></textarea>
        <input name=a value="</form></html>"><script>"</form>"</script><input name=b></form>""",
    "after the body": "<form action=/s><input name=a></body></html><input name=b>",
    "noscript": "<form action=/s><noscript><input name=a></noscript><input name=b></form>",
    "entities": "<form action='/s' method=post><input name=a value='&copy=1&amp;&notit'></form>",
}
ENCODED = {
    "shift_jis": "検索",
    "euc-kr": "검색",
    "euc-jp": "検索",
    "big5": "搜尋",
    "gbk": "搜索",
    "koi8-r": "поиск",
    "iso-8859-2": "żółć",
    "windows-1250": "čáp",
}
OWNERSHIP = [
    "<table><form><tr><td><input name=a></tr></form><tr><td><input name=b></table>",
    "<table><tr><form><td><input name=a><td></form><form><input name=b></table><input name=c>",
    "<div><form><input name=a></div><input name=b></form><input name=c>",
    "<form><div><input name=a></form><input name=b></div><input name=c>",
    "<form><p><input name=a></form><input name=b>",
    "<form><table><tr><td><input name=a></form></table><input name=b>",
    "<form><input name=a><form><input name=b></form><input name=c></form>",
    "<form><div></form><form><input name=a></form><input name=b></div><input name=c>",
    "<form/><input name=a></form ><input name=b>",
    "<form><template><input name=a></template><input name=b></form>",
    "<form><!-- </form> --><input name=a></form>",
    "<p id=f></p><form id=f></form><input form=f name=a>",
    "<form id=f></form><form id=f><input form=f name=a></form>",
    "<head><form><input name=a></head><body><input name=b></form>",
    "<form><select name=a><option>x</form><input name=b>",
    "<form><iframe><input name=a></iframe><input name=b></form>",
]
PRESS = """() => {
    const form = document.forms[0];
    const button = [...document.querySelectorAll('input, button')].find(
        each => each.form === form && /submit|image/.test(each.type) && !each.disabled);
    form.noValidate = true;
    form.requestSubmit(button);
}"""
OWNED = """pages => pages.map(markup => {
    const page = document.querySelector('iframe').contentDocument;
    page.open();
    page.write(markup);
    page.close();
    const controls = [...page.querySelectorAll('input, select')];
    return [...page.forms].map(form => controls.filter(c => c.form === form).map(c => c.name));
})"""


@pytest.fixture
def tab(chromium):
    """Formscout runs no page's scripts, so the browser does not either."""
    return chromium.new_context(java_script_enabled=False).new_page()


def without_boundary(body):
    return re.sub(rb"-{4,}\w*FormBoundary\w+", b"--", body)


def test_an_untouched_form_sends_what_chromium_sends(tab, serve):
    pages = {name: ("utf-8", markup) for name, markup in SUBMISSIONS.items()}
    for charset, word in ENCODED.items():
        controls = f"<input name=q value={word}><input type=hidden name=_charset_>"
        pages[charset] = charset, f"<form method=post action=/s?w={word}>{controls}</form>"
    web = serve({"*": "sent"})
    url = f"{web.url}/folder/page?lang=en"
    ours, theirs = {}, {}
    for name, (charset, markup) in pages.items():
        body = f"<!doctype html><meta charset={charset}>{markup}".encode(charset)
        web.pages["/folder/page?lang=en"] = Answer(body, headers={"Content-Type": "text/html"})
        tab.goto(url)
        with tab.expect_navigation():
            tab.evaluate(PRESS)
        hit = [hit for hit in web.hits if hit.url != "/favicon.ico"][-1]
        theirs[name] = hit.method, web.url + hit.url, without_boundary(hit.body)
        form = read_forms(parse_page(url, body))[0]
        sent = (form.request.body or "").encode(form.charset)
        ours[name] = form.request.method, form.request.url, without_boundary(sent)
    assert ours == theirs


def tag_soup(seed):
    """Tables and blocks that nest well, with form tags dropped anywhere among them."""
    choose = random.Random(seed).choice

    def block(depth):
        if not depth:
            return "<input name=@>"
        shape = choose(
            ["<div>|{}|{}|</div>", "<table>|<tr>|<td>{}|</td><td>{}</td>|</tr>|</table>"]
        )
        return shape.format(block(depth - 1), block(choose([0, depth - 1])))

    names = iter(range(99))
    tags = iter(["<form>", "</form>"] * 99)
    markup = re.sub("@", lambda _: f"n{next(names)}", f"|{block(3)}|{block(1)}")
    return re.sub(r"\|", lambda _: next(tags) if choose(range(6)) == 0 else "", markup)


def test_controls_belong_to_the_forms_that_chromium_gives_them_to(tab):
    pages = [f"<!doctype html>{markup}" for markup in (*OWNERSHIP, *map(tag_soup, range(300)))]
    tab.set_content("<iframe></iframe>")
    theirs = dict(zip(pages, tab.evaluate(OWNED, pages), strict=True))
    ours = {}
    for markup in pages:
        forms = read_forms(parse_page("http://a.test/", markup.encode()))
        ours[markup] = [[field.name for field in form.fields] for form in forms]
    assert ours == theirs
