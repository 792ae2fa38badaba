from urllib.parse import unquote_plus

import pytest

from crawler.errors import InputError
from crawler.sources.buttons import search_request
from crawler.sources.criteria import parse_criteria
from crawler.sources.filling import fill
from tests.support.querying import reading_of


def select(name, *options):
    listed = "".join(f"<option value='{value}'>{text}</option>" for value, text in options)
    return f"<select name={name}>{listed}</select>"


def labelled(label, control):
    return f"<p><label>{label} {control}</label></p>"


AUTHOR = labelled("Author", "<input name=au>")
FORMAT = labelled(
    "Format",
    select("b", ("", "Any"), ("h", "Hardcover (12)"), ("p", "Paperback"),
           ("m", "Paperback, mass"), ("e", "E-book, EPUB"), ("k", "E-book, Kindle")),
)  # fmt: skip
PRICES = labelled("Price from", "<input name=price_min>") + labelled("to", "<input name=price_max>")
STEPS = labelled(
    "Max price", select("max_price", ("", "Any"), (1, "£5"), (2, "£10"), (3, "£1,000"))
)
TICKS = "<fieldset><legend>Language</legend>" + "".join(
    f"<label><input type=checkbox name=lang value={name[:2]} {on}> {name}</label>"
    for name, on in (("English", "checked"), ("French", ""), ("German", ""))
)
SWITCH = "<label><input type=checkbox name=signed value=1 checked> Signed</label>"
SCOPE = "<input name=q>" + select("index", ("kw", "Keyword"), ("ti", "Title"), ("au", "Author"))
MONTHS = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"
PARTS = (
    "<fieldset><legend>Date</legend>"
    + select("day", *((n, n) for n in range(1, 32)))
    + select("month", *enumerate(MONTHS.split()))
    + select("year", *((n - 2000, n) for n in range(2026, 2030)))
)


def dated(extra):
    return labelled("Date", f"<input name=date {extra}>")


def sent(controls, *criteria):
    markup = f"<meta charset=utf-8><form action=/find>{controls}<button>Search</form>"
    reading = reading_of(markup, topic="any" if "Date" in controls else "books")
    request = search_request(reading.form, fill(reading, parse_criteria(criteria)).values)
    return unquote_plus(request.url.partition("?")[2])


@pytest.mark.parametrize(
    ("controls", "criteria", "query"),
    [
        (AUTHOR, ["author=Brontë & co"], "au=Brontë & co"),
        (
            AUTHOR + "<button name=c>Clear search</button><button name=rm>–</button>",
            ["au=A"],
            "au=A",
        ),
        (AUTHOR, ["au=a=b"], "au=a=b"),
        (AUTHOR, ["Authors=Austen"], "au=Austen"),
        (AUTHOR, ["autor=Austen"], "au=Austen"),
        ("<input name=q>", ["jane", "austen"], "q=jane austen"),
        ("<input name=q value='Search…'>" + AUTHOR, ["author=A"], "q=&au=A"),
        (FORMAT, ["format=hardcover"], "b=h"),
        (FORMAT, ["format=Paperbacks"], "b=p"),
        (FORMAT, ["format=kindle"], "b=k"),
        (FORMAT, ["b=m"], "b=m"),
        (TICKS, ["language=french", "language=german"], "lang=Fr&lang=Ge"),
        (AUTHOR + SWITCH, ["signed=no"], "au="),
        (PRICES, ["price=5..20"], "price_min=5&price_max=20"),
        (PRICES, ["price=5-20"], "price_min=5&price_max=20"),
        (PRICES, ["price=..20"], "price_min=&price_max=20"),
        (PRICES, ["price=7"], "price_min=7&price_max=7"),
        (PRICES, ["min_price=7", "price_to=9"], "price_min=7&price_max=9"),
        (STEPS, ["price=..1000"], "max_price=3"),
        (STEPS, ["price=..7"], "max_price=2"),
        (STEPS, ["price=..5000"], "max_price="),
        (SCOPE, ["author=Austen"], "q=Austen&index=au"),
        (dated("type=date"), ["date=4 March 2027"], "date=2027-03-04"),
        (dated("type=date"), ["date=March 4th, 2027"], "date=2027-03-04"),
        (dated("type=date"), ["date=25/03/2027"], "date=2027-03-25"),
        (dated("type=month"), ["date=2027-03-04"], "date=2027-03"),
        (dated("placeholder=mm/dd/yyyy"), ["date=2027-03-04"], "date=03/04/2027"),
        (dated("placeholder=TT.MM.JJJJ"), ["date=2027-03-04"], "date=04.03.2027"),
        (dated("placeholder=jj/mm/aa"), ["date=2027-03-04"], "date=04/03/27"),
        (dated("value=28/12/2026"), ["date=2027-03-04"], "date=04/03/2027"),
        (dated("value=12/28/2026"), ["date=4.3.2027"], "date=03/04/2027"),
        (PARTS, ["date=2027-03-04"], "day=4&month=2&year=27"),
        (
            labelled("Date from", "<input type=date name=date_from>")
            + labelled("Date to", "<input type=date name=date_to>"),
            ["date=2020..2024-02"],
            "date_from=2020-01-01&date_to=2024-02-29",
        ),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_criteria_are_spelled_as_the_form_wants(controls, criteria, query):
    assert sent(controls, *criteria) == query


@pytest.mark.parametrize(
    ("controls", "criteria", "message"),
    [
        (AUTHOR + FORMAT, ["colour=red"], "attributes: author, format. Its fields: au, b"),
        (AUTHOR + "<input type=hidden name=do value=find>", ["do=delete"], "no attribute"),
        (FORMAT, ["format=vinyl"], "choices: Any, Hardcover"),
        (FORMAT, ["format=e-book"], "could mean any of: E-book, EPUB, E-book, Kindle"),
        (FORMAT, ["format=h", "format=p"], "one choice"),
        (PRICES, ["price=20..5"], "ends before it starts"),
        (PRICES, ["price=cheap"], "takes a number"),
        (STEPS, ["price=5..10"], "only ..HIGH"),
        (SCOPE, ["author=Austen", "title=Emma"], "both need the field"),
        (dated("type=date"), ["date=03/04/2027"], "day or its month first"),
        (dated("type=date"), ["date=2027-02-30"], "takes a date"),
        (PARTS, ["date=1999-03-04"], "offers: 2026, 2027"),
        (AUTHOR, ["=Austen"], "no name"),
        (AUTHOR, ["author=" + "a" * 3000], "characters long"),
    ],
    ids=lambda value: value[0][:30] if isinstance(value, list) else "",
)
def test_what_the_form_cannot_take_is_explained(controls, criteria, message):
    with pytest.raises(InputError, match=message):
        sent(controls, *criteria)
