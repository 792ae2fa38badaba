import pytest

from crawler.attributes.builder import AttributeBuilder
from crawler.attributes.topics import Topic
from tests.support.readings import box, menu, reading_of

BOX = box("", "q")


def labelled(*labels):
    return "".join(box(label, f"f{n}") for n, label in enumerate(labels))


@pytest.mark.parametrize(
    ("topic", "labels"),
    [
        ("airfares", ["Abflughafen", "Zielflughafen", "Hinflug", "Rückflug"]),
        ("autos", ["Marque", "Modèle", "Kilométrage"]),
        ("books", ["Titolo", "Autore", "ISBN"]),
        ("car-rentals", ["Pick-up location", "Pick-up date", "Drop-off date"]),
        ("hotels", ["Destino", "Fecha de entrada", "Fecha de salida", "Noches"]),
        ("jobs", ["Job title", "Salary"]),
        ("movies", ["Titel", "Regisseur", "Schauspieler"]),
        ("music", ["Artiest", "Album", "Componist"]),
        ("real-estate", ["Objektart", "Wohnfläche", "Kaltmiete"]),
        ("recipes", ["Ingrédients", "Type de plat"]),
        ("scholarly", ["Author", "Journal", "DOI"]),
        (None, ["Bid number", "Class", "Opening date from", "Opening date to"]),
        (None, ["From city", "To city", "Departure date", "Return date", "Adults"]),
        (None, ["First name", "Last name", "City"]),
    ],
)
def test_what_a_form_asks_gives_its_topic(topic, labels):
    assert reading_of(labelled(*labels)).topic == topic


@pytest.mark.parametrize(
    ("topic", "title", "text"),
    [
        ("recipes", "Rezepte zum Kochen", "Zutaten und Zubereitung für jeden Kuchen"),
        ("jobs", "Offres d'emploi", "Recrutement en CDI et CDD"),
        ("real-estate", "Woningen te koop", "Uw makelaar voor huurwoningen"),
        ("books", "Księgarnia", "Książki i podręczniki: każda książka taniej"),
        ("recipes", "簡単レシピ", "カレーのレシピと作り方"),
        (None, "Town council", "Bins, parking and one book about the mayor"),
    ],
)
def test_a_keyword_box_has_its_pages_topic(topic, title, text):
    assert reading_of(BOX, title, text).topic == topic


def test_a_host_name_counts_but_not_a_word_that_it_hides():
    assert (
        reading_of(BOX, text="Airlines, airports and baggage", site="cheapflights.test").topic
        == "airfares"
    )
    assert reading_of(BOX, text="Find a director", site="medicine.test").topic is None


def test_a_forms_own_words_outweigh_its_page():
    controls = labelled("Flying from", "Flying to", "Airline") + box("Nonstop", "n", "checkbox")
    assert reading_of(controls, "Hotels, resorts and flights", "Hotel rooms").topic == "airfares"


def test_a_query_left_in_the_box_says_nothing():
    assert reading_of(box("", "q", extra='value="jazz music"'), "Results").topic is None


def test_another_forms_options_say_nothing():
    makes = menu("Make", "make", ["Audi", "BMW", "Honda", "Mazda", "Nissan", "Toyota", "Volvo"])
    assert reading_of(BOX, "Local news", f"<form>{makes}</form>").topic is None


def test_a_users_topic_wins_its_corner_of_a_built_in_one():
    builder = AttributeBuilder(Topic("cookbooks", vocabulary=("cookbook",)))
    shop = ("Cookbooks: books in paperback", "Every cookbook, by ISBN")
    assert reading_of(BOX, *shop).topic == "books"
    assert reading_of(BOX, *shop, builder=builder).topic == "cookbooks"
