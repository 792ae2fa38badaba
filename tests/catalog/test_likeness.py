import random
import string
from dataclasses import replace
from datetime import date

import pytest

from crawler.catalog.likeness import asks_the_same, field_changes
from crawler.catalog.tokens import differ_by_token
from crawler.forms.reader import read_forms
from crawler.pages.parse import parse_page

Y = date.today().year


def form(markup="", action="/find", page="http://books.test/"):
    whole = f'<form action="{action}"><label>Title <input name=t></label><p>{markup}</p></form>'
    return read_forms(parse_page(page, whole.encode()))[0]


def select(options):
    """`text` or `value=text`, between bars."""
    parts = (each.rpartition("=") for each in options.split("|"))
    tags = (f'<option value="{value or text}">{text}' for value, _, text in parts)
    return f"<select name=s>{''.join(tags)}</select>"


SAME_LISTS = [
    ("f=Fiction (132)|p=Poetry (9)", "p=Poetry (10)|f=Fiction (1,204)"),
    ("Fiction (132)|Poetry (9)", "Fiction (133)|Poetry (9)"),
    ("f=Romane [1.204 Treffer]|p=Lyrik", "f=Romane [1.210 Treffer]|p=Lyrik [1 Treffer]"),
    ("f=小説（132件）|p=詩（9件）", "f=小説（140件）|p=詩（9件）"),
    ("a=All|f=Fiction - 132|p=Poetry - 9", "a=All|f=Fiction - 130|p=Poetry - 11"),
    ("f=Fiction 132|p=Poetry 9", "f=Fiction 133|p=Poetry 9"),
    (f"Any|{Y}-03-01|{Y}-03-02", f"Any|{Y}-03-02|{Y}-03-03"),
    (f"{Y}-03-01=Today|{Y}-03-02=Tomorrow", f"{Y}-03-02=Today|{Y}-03-03=Tomorrow"),
    (f"31.12.{Y}|01.01.{Y + 1}", f"01.01.{Y + 1}|02.01.{Y + 1}"),
    ("0=Mon 1st March|1=Tue 2nd March", "0=Tue 2nd March|1=Wed 3rd March"),
    (f"1=März {Y}|2=April {Y}", f"1=April {Y}|2=Mai {Y}"),
    ("0=3 de marzo|1=4 de marzo", "0=4 de marzo|1=5 de marzo"),
    ("0=3 марта|1=4 марта", "0=4 марта|1=5 марта"),
    ("0=3月1日(月)|1=3月2日(火)", "0=3月2日(火)|1=3月3日(水)"),
    (f"a=May {Y} (3)|b=June {Y} (1)", f"a=May {Y} (3)|b=June {Y} (4)|c=July {Y} (1)"),
    (f"{Y - 1}|{Y}", f"{Y - 1}|{Y}|{Y + 1}"),
    (f"w=Week 9, {Y}|x=Week 10, {Y}", f"w=Week 10, {Y}|x=Week 11, {Y}"),
    ("28|29|30", "29|30|31"),
]
CHANGED_LISTS = [
    ("f=Fiction (132)|p=Poetry (9)", "f=Fiction (132)|d=Drama (9)"),
    ("f=Fiction (132)|p=Poetry (9)", "f=Novels (132)|p=Poetry (9)"),
    ("1=Up to £100|2=Up to £500", "1=Up to £200|2=Up to £500"),
    ("Under 100|Over 100", "Under 200|Over 200"),
    ("10|20|50", "10|20|100"),
    ("1000|2000", "1000|2000|3000"),
    ("Census 1901|Census 1911", "Census 1901|Census 1911|Census 1921"),
    ("1900|1901", "1900|1901|1902"),
    (f"{Y - 1}|{Y}", f"1950|{Y - 1}|{Y}"),
    (f"1950|{Y - 1}|{Y}", f"{Y - 1}|{Y}"),
    (f"{Y}-03-01|{Y}-03-02", f"Flexible|{Y}-03-02|{Y}-03-03"),
    (f"Any|{Y}-03-01|{Y}-03-02", "Any"),
    ("Paris|Rome", "Paris|Rome|March"),
]


@pytest.mark.parametrize(("old", "new"), SAME_LISTS + CHANGED_LISTS)
def test_lists(old, new):
    altered = field_changes(form(select(old)), form(select(new))).altered
    assert altered == (() if (old, new) in SAME_LISTS else ("s",))


@pytest.mark.parametrize(
    ("markup", "old", "new"),
    [
        ('<input name=q placeholder="{}">', "Try Dune", "Moby Dick"),
        ('<input name=q placeholder="{}">', "e.g. Dune", "Emma"),
        ('<input placeholder="{}">', "Try Dune", "Try Emma"),
        ('<input name=q value="{}" onfocus="clear()">', "Try Dune", "Try Emma"),
        ("<label>Search {} books <input name=q></label>", "12,345", "12,400"),
        ("<label><input type=checkbox name=c> In stock ({})</label>", "3", "41"),
        ('<input name={} style="display:none">', "banoke", "tiwu"),
        ("<input name={} tabindex=-1>", "website", "phone"),
        ('<i style="left:-9999px">{0} <input name={0}></i>', "Fax", "Url"),
        ("<input name={} class=x>", "name_8Gk3sLq0Pz", "name_Zt71mmQe4c"),
    ],
)
def test_what_varies_between_loads_is_no_change(markup, old, new):
    assert asks_the_same(form(markup.format(old)), form(markup.format(new)))


@pytest.mark.parametrize(
    ("markup", "old", "new"),
    [
        ("<label>{} <input name=q placeholder=Dune></label>", "Author", "Publisher"),
        ("<label>Since {} <input name=q></label>", "1900", "1950"),
        ("<label>Who <input name={}></label>", "txtAuthor", "txtWriter"),
        ("<input name={}>", "address1", "address2"),
        ("<i hidden><input name={}><input name=b></i>", "author", "editor"),
        ("<input name=q {}>", "", "required"),
    ],
)
def test_a_real_change_is_one(markup, old, new):
    assert field_changes(form(markup.format(old)), form(markup.format(new)))


def test_a_honeypot_that_was_stored_with_no_note_of_it_is_known_again():
    old, new = (form(f"<input name={name} hidden>") for name in ("banoke", "tiwu"))
    old = replace(old, fields=tuple(replace(field, concealed=False) for field in old.fields))
    assert asks_the_same(old, new)


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("/s/Zk3x9Qa1/find", "/s/p0LmW7ty/find", True),
        ("/find.kqzvhwpt.do", "/find.mabotrel.do", True),
        ("/books/find", "/films/find", False),
        ("/search.php", "/search.asp", False),
        ("/opac2/advSearch", "/opac2/newSearch", False),
        ("/s/Zk3x9Qa1/find", "/s/p0LmW7ty/browse", False),
        ("//a1b2c3.test/find", "//x9y8z7.test/find", False),
    ],
)
def test_actions(old, new, same):
    assert field_changes(form(action=old), form(action=new)).submission != same


@pytest.mark.parametrize("length", [8, 12, 32])
@pytest.mark.parametrize(
    "alphabet",
    [
        string.ascii_lowercase,
        string.ascii_letters,
        string.ascii_lowercase + string.digits,
        string.ascii_uppercase + string.digits,
        string.ascii_letters + string.digits + "-_",
        "0123456789abcdef",
    ],
)
def test_most_random_tokens_are_known_as_such(alphabet, length):
    draw = random.Random(1)
    pairs = [["".join(draw.choices(alphabet, k=length)) for _ in "ab"] for _ in range(500)]
    assert sum(differ_by_token(*pair) for pair in pairs) >= (490 if length > 8 else 450)
