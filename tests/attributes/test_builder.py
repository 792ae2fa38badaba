import json
from dataclasses import replace
from html import escape

from hypothesis import given
from hypothesis import strategies as st

from crawler.attributes.builder import AttributeBuilder
from crawler.attributes.model import reading_row
from crawler.attributes.pool import MAX_NAMES, Pool, Pooled
from crawler.attributes.topics import Topic, TopicAttribute, load_topic
from tests.support.readings import box, menu, reading_of

SHOP = "Rare books and paperbacks"


def reason(controls, title="", *, on_topic, topic="books"):
    builder = AttributeBuilder(load_topic(topic))
    return builder.reason_to_keep(reading_of(controls, title, builder=builder), on_topic)


def test_a_form_whose_attributes_fit_is_kept_on_any_site():
    controls = box("Author", "a") + box("ISBN", "i")
    assert reason(controls, on_topic=False) == "its attributes fit books: author, isbn"


def test_a_keyword_box_is_kept_only_on_an_on_topic_site():
    assert "keyword box" in reason(box("", "q"), on_topic=True)
    assert reason(box("", "q"), on_topic=False) is None


def test_other_forms_of_an_on_topic_site_are_not_kept():
    assert reason(box("ZIP code", "zip") + box("Radius", "r"), SHOP, on_topic=True) is None
    vacancies = box("Job title", "q") + box("Salary", "s") + box("Job type", "t")
    assert reason(vacancies, "Jobs and vacancies", on_topic=True) is None


def test_any_keeps_what_is_searchable():
    builder, reading = AttributeBuilder(load_topic("any")), reading_of(box("ZIP code", "zip"))
    assert builder.reason_to_keep(reading, False) == "it is searchable"
    login = replace(reading, form=replace(reading.form, searchable=False))
    assert builder.reason_to_keep(login, True) is None


def test_what_sources_agree_on_extends_the_topic_and_outlives_a_restart():
    builder = AttributeBuilder(load_topic("books"))
    full, bare = box("ISBN", "i") + box("Illustrator", "ill"), box("Illustrator", "x")
    bare += menu("Sort by", "o", ["Relevance", "Newest"])
    for site in ("one.test", "shop.one.test"):
        reading_of(full, SHOP, builder=builder, site=site)
    assert builder.agreed_attributes() == []
    assert builder.reason_to_keep(reading_of(bare), True) is None

    reading_of(full, SHOP, builder=builder, site="two.test")
    builder = AttributeBuilder(load_topic("books"), json.loads(json.dumps(builder.state())))
    assert builder.agreed_attributes() == ["illustrator"]
    assert builder.reason_to_keep(reading_of(bare), True) == "its attributes fit books: illustrator"


def test_a_topic_of_words_alone_keeps_its_pages_forms():
    builder = AttributeBuilder(Topic("wines", vocabulary=("wine",)))
    controls = box("Grape", "g") + box("Vintage", "v")
    reading = reading_of(controls, "Fine wines", "Wine by the case", builder=builder)
    assert reading.topic == "wines"
    assert builder.reason_to_keep(reading, False)
    assert builder.reason_to_keep(reading_of(controls, "Jam", builder=builder), False) is None


def test_a_small_topic_keeps_what_a_built_in_one_also_claims():
    attributes = (TopicAttribute("author"), TopicAttribute("isbn"))
    builder = AttributeBuilder(Topic("novels", vocabulary=("novel",), attributes=attributes))
    controls = box("Author", "a") + box("Title", "t") + box("ISBN", "i")
    reading = reading_of(controls, SHOP, builder=builder)
    assert builder.reason_to_keep(reading, True) == "its attributes fit novels: author, isbn"


def test_the_pool_is_bounded_and_keeps_what_is_agreed():
    pool = Pool()
    pool.add(Pooled("wines", "grape", [f"{n}.test" for n in range(100)]))
    for n in range(2 * MAX_NAMES):
        pool.add(Pooled("wines", f"name_{n}", ["one.test"]))
    assert len(pool.state()) <= MAX_NAMES
    assert pool.of_topic("wines")[0].name == "grape"
    assert len(pool.of_topic("wines")[0].sources) < 20


WORDS = st.lists(st.sampled_from("from to min max day year date depart price q type".split()))
TEXT = st.text(max_size=12) | WORDS.map(" ".join)
KINDS = st.sampled_from(["text", "date", "number", "checkbox", "radio", "select"])


@given(st.lists(st.tuples(TEXT, TEXT, KINDS), max_size=6), st.sampled_from(["", "Airline flights"]))
def test_every_field_is_in_one_attribute_and_names_are_distinct(fields, title):
    controls = ""
    for n, (label, name, kind) in enumerate(fields):
        label, name = escape(label), f"{escape(name)}{n}"
        controls += menu(label, name, [label, 1]) if kind == "select" else box(label, name, kind)
    reading = reading_of(controls, title)
    names = [attribute.name for attribute in reading.attributes]
    assert all(names) and len(names) == len(set(names))
    asked = [field.name for field in reading.form.fields if field.asks and field.searches]
    assert sorted(name for each in reading.attributes for name in each.fields) == sorted(asked)
    assert json.loads(json.dumps(reading_row(reading))) == reading_row(reading)
