import calendar

import pytest

from tests.support.readings import box, menu, reading_of

DAYS, MONTHS, YEARS = range(1, 32), calendar.month_abbr[1:], range(2030, 2034)


def shapes(controls, title=""):
    return {
        each.name: (each.type, dict(zip(each.fields, each.parts, strict=True)))
        for each in reading_of(controls, title).attributes
    }


def date(label, *names):
    lists = zip((label, "", ""), names, (DAYS, MONTHS, YEARS), strict=True)
    return "".join(menu(*each) for each in lists)


@pytest.mark.parametrize("labels", [("Check-in", "Check-out"), ("", "")])
def test_day_month_and_year_are_one_date(labels):
    controls = date(labels[0], "f1", "f2", "f3") + date(labels[1], "f4", "f5", "f6")
    assert shapes(controls, "Hotels and hostels: book a room") == {
        "check_in": ("date", {"f1": "day", "f2": "month", "f3": "year"}),
        "check_out": ("date", {"f4": "day", "f5": "month", "f6": "year"}),
    }


@pytest.mark.parametrize(
    ("controls", "name"),
    [
        (box("Min price", "f1") + box("Max price", "f2"), "price"),
        (box("Price", "f1") + box("to", "f2"), "price"),
        (box("Preis von", "f1") + box("Preis bis", "f2"), "price"),
        (menu("Price", "f1", ["$100", "$200"]) + menu("Price", "f2", ["$200", "$300"]), "price"),
        (box("Minimum weight", "f1") + box("Maximum weight", "f2"), "weight"),
        (box("Weight from", "f1") + box("Weight to", "f2"), "weight"),
        (box("Date from", "f1", "date") + box("Date to", "f2", "date"), "date"),
    ],
)
def test_minimum_and_maximum_are_one_range(controls, name):
    assert shapes(controls) == {name: ("range", {"f1": "min", "f2": "max"})}


def test_the_upper_end_of_a_price_is_no_destination():
    controls = box("Going to", "f1") + '<p>Price <input name="f2"> to <input name="f3"></p>'
    assert shapes(controls, "Cheap flights and airlines") == {
        "destination": ("text", {"f1": ""}),
        "price": ("range", {"f2": "min", "f3": "max"}),
    }


def test_a_range_of_split_dates_has_both_kinds_of_part():
    names = [f"date{end}{unit}" for end in ("From", "To") for unit in ("Day", "Month", "Year")]
    kind, parts = shapes(date("", *names[:3]) + date("", *names[3:]))["date"]
    assert (kind, parts["dateFromDay"], parts["dateToYear"]) == ("range", "min day", "max year")


def test_from_and_to_are_not_always_a_range():
    assert list(shapes(box("From currency", "f1") + box("To currency", "f2"))) != ["currency"]


def test_a_count_of_days_is_no_part_of_a_date():
    controls = box("", "q") + menu("Posted within days", "days", [1, 3, 7])
    assert shapes(controls, "Jobs and vacancies")["posted"] == ("number", {"days": ""})


def test_a_switch_stays_out_of_the_range_beside_it():
    controls = box("Min price", "f1") + box("Max price", "f2")
    found = shapes(controls + box("Include items with no price", "f3", "checkbox"))
    assert found["price"] == ("range", {"f1": "min", "f2": "max"})
    assert len(found) == 2


def test_checkboxes_under_one_heading_are_one_choice():
    ticks = "".join(box(text, f"f{n}", "checkbox") for n, text in enumerate(["Red", "Blue"]))
    [color] = reading_of(f"<fieldset><legend>Colour</legend>{ticks}</fieldset>").attributes
    assert (color.name, color.type, color.options) == ("color", "choice", ("Red", "Blue"))


def test_types_options_and_required():
    attributes = reading_of(
        box("Keywords", "q", extra="required")
        + menu("Category", "c", ["All categories", "-----", "Maps", "Prints"])
        + box("Adults *", "a", "number")
        + box("Date", "d", extra='placeholder="dd/mm/yyyy"')
        + '<input type="hidden" name="token">'
    ).attributes
    assert [(a.name, a.type, a.options, a.required) for a in attributes] == [
        ("keywords", "text", (), True),
        ("category", "choice", ("Maps", "Prints"), False),
        ("adults", "number", (), True),
        ("date", "date", (), False),
    ]
