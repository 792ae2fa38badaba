"""One name for one meaning."""

import pytest

from crawler.attributes.builder import AttributeBuilder
from tests.support.readings import box, menu, names_of, reading_of

FLIGHTS, HOTELS = "Cheap flights and airline tickets", "Hotels and hostels: book a room"
BOOKS, JOBS = "Rare books and paperbacks", "Jobs and vacancies"
HOMES, RENTALS = "Real estate: homes for sale", "Car rental and van hire"
OTHER = box("Notes", "notes")


@pytest.mark.parametrize("title", ["", FLIGHTS])
@pytest.mark.parametrize(
    ("label", "name", "attribute"),
    [
        ("Leaving from", "f1", "origin"),
        ("", "origCity", "origin"),
        ("Departure airport", "f1", "origin"),
        ("Going to", "f1", "destination"),
        ("", "destCity", "destination"),
        ("Arrival airport", "f1", "destination"),
        ("Departure date", "f1", "departure_date"),
        ("", "returnDate", "return_date"),
    ],
)
def test_a_journeys_ends_have_one_name_each(title, label, name, attribute):
    assert names_of(box(label, name) + OTHER, title)[name] == attribute


@pytest.mark.parametrize("title", ["", FLIGHTS, HOTELS, RENTALS, BOOKS])
@pytest.mark.parametrize("thing", ["", "date", "time", "city", "port", "terminal", "gate"])
def test_departure_is_never_arrival(title, thing):
    by_label = names_of(box(f"Departure {thing}", "f1") + box(f"Arrival {thing}", "f2"), title)
    by_name = names_of(box("", f"departure_{thing}") + box("", f"arrival_{thing}"), title)
    assert len(set(by_label.values())) == len(set(by_name.values())) == 2


@pytest.mark.parametrize(
    ("title", "label", "name", "attribute"),
    [
        (BOOKS, "Verfasser", "f1", "author"),
        (BOOKS, "Éditeur", "f1", "publisher"),
        (BOOKS, "", "ctl00$Main$txtAuthorName", "author"),
        (BOOKS, "Title, author or ISBN", "f1", "keywords"),
        (JOBS, "Job title or company", "f1", "keywords"),
        (JOBS, "City, state or ZIP", "f1", "location"),
        (JOBS, "Exclude keywords", "f1", "excluded_words"),
        (JOBS, "", "l", "location"),
        (HOTELS, "Anreisedatum", "f1", "check_in"),
        (HOTELS, "Departure date", "f1", "check_out"),
        (HOTELS, "", "rooms[0].childAge", "child_age"),
        (HOMES, "Dormitorios", "f1", "bedrooms"),
        (RENTALS, "", "pickuploc", "pickup_location"),
        ("", "Grape type", "f1", "grape_type"),
        ("", "Place of death", "f1", "place_death"),
        ("", "Platform", "platform", "platform"),
    ],
)
def test_a_field_is_named_by_either_view(title, label, name, attribute):
    assert names_of(box("", "q") + box(label, name), title)[name] == attribute


def test_options_name_a_field_with_no_words():
    controls = menu("", "f1", ["Audi", "BMW", "Ford", "Honda"])
    controls += menu("", "f2", ["Relevance", "Newest", "Lowest price"])
    assert names_of(controls, "Used cars for sale") == {"f1": "make", "f2": "sort"}


def test_a_list_of_places_is_no_floor_area():
    controls = menu("Area", "f1", ["North", "South", "Centre"]) + box("Beds", "f2")
    assert names_of(controls, HOMES)["f1"] == "location"


def test_wordnet_joins_a_word_that_no_topic_lists():
    writer = reading_of(box("Writer", "f1") + box("ISBN", "f2"), BOOKS).attributes[0]
    assert writer.name == "author"
    assert "WordNet" in writer.reconciled


def test_both_views_are_kept_as_evidence():
    origin = reading_of(box("Leaving from", "origCity") + OTHER).attributes[0]
    assert (origin.programmer_view, origin.user_view) == (("orig", "city"), ("leaving", "from"))
    assert "leaving from" in origin.reconciled and "orig" in origin.reconciled


@pytest.mark.parametrize("controls", [box("", "f1"), box("Cari", "f1"), box("Search", "s")])
def test_a_free_text_box_is_keywords(controls):
    assert list(names_of(controls).values()) == ["keywords"]


def test_a_second_departure_is_the_date():
    controls = box("From", "f1") + box("To", "f2") + box("Depart", "f3") + box("Return", "f4")
    assert " ".join(names_of(controls, FLIGHTS).values()) == (
        "origin destination departure_date return_date"
    )


def test_dates_in_an_unknown_language_go_by_their_order():
    controls = box("Érkezés", "f1", "date") + box("Távozás", "f2", "date")
    assert names_of(controls, HOTELS) == {"f1": "check_in", "f2": "check_out"}


@pytest.mark.parametrize("thing", ["city", "town", "country", "language"])
def test_from_is_never_to(thing):
    names = names_of(box(f"From {thing}", "f1") + box(f"To {thing}", "f2"))
    assert names["f1"] != names["f2"]


def test_a_holiday_starts_on_its_departure():
    controls = box("Departure", "f1", "date") + box("Return", "f2", "date")
    assert names_of(controls, HOTELS) == {"f1": "check_in", "f2": "check_out"}


@pytest.mark.parametrize(("title", "attribute"), [(HOMES, "price"), (JOBS, "salary")])
def test_amounts_of_money_are_the_topics_kind(title, attribute):
    controls = box("", "q") + menu("", "f1", ["£10,000", "£20,000", "£30,000"])
    assert names_of(controls, title)["f1"] == attribute


def test_the_legs_of_a_journey_keep_their_ends():
    legs = "".join(box("", f"legFrom{n}") + box("", f"legTo{n}") for n in range(3))
    ends = {(name[3:-1], attribute) for name, attribute in names_of(legs, FLIGHTS).items()}
    assert ends == {("From", "origin"), ("To", "destination")}


def test_one_sources_label_explains_anothers_identifier():
    builder, bare = AttributeBuilder(), box("", "q") + box("", "grapevar")
    assert names_of(bare)["grapevar"] == "grapevar"
    names_of(box("", "q") + box("Varietal", "grape_var"), builder=builder, site="one.test")
    assert names_of(bare, builder=builder, site="two.test")["grapevar"] == "varietal"


def test_sources_are_joined_by_synonyms():
    builder = AttributeBuilder()
    names_of(box("", "q") + box("Physician", "f1"), builder=builder, site="one.test")
    later = names_of(box("", "q") + box("Doctor", "f2"), builder=builder, site="two.test")
    assert later["f2"] == "physician"


def test_a_shared_identifier_does_not_join_opposites():
    builder = AttributeBuilder()
    names_of(box("", "q") + box("Loading berth", "berth"), builder=builder, site="one.test")
    later = box("", "q") + box("Discharge berth", "berth")
    assert names_of(later, builder=builder, site="two.test")["berth"] == "discharge_berth"
