from crawler.attributes.topics import load_topic
from crawler.catalog.ranker_state import RankerState, load_ranker_state, save_ranker_state
from crawler.forms.reader import read_forms
from crawler.pages.parse import parse_page
from crawler.spiders.learning import Learning
from tests.support.sites import search_form


def test_two_writers_counts_add_up_and_their_weights_meet(catalog):
    with catalog.writing() as connection:
        shared = save_ranker_state(
            connection, "books", RankerState(), {"n": 5, "w": {"a": 1.0, "b": 1.0}}
        )
        save_ranker_state(
            connection, "books", shared, {"n": 7, "w": {"a": 2.0, "b": 1.0, "c": 0.5}}
        )
        merged = save_ranker_state(connection, "books", shared, {"n": 6, "w": {"a": 3.0, "b": 0.0}})
        assert merged.states == {"n": 8, "w": {"a": 2.5, "b": 0.0, "c": 0.5}}
        assert load_ranker_state(connection, "books") == merged
        assert load_ranker_state(connection, "jobs") == RankerState()


def test_workers_keep_each_others_pooled_attributes(catalog):
    def learn(worker, site, label):
        markup = search_form("Author", "Title", label).encode()
        page = parse_page(f"http://{site}.test/", markup)
        worker.attributes.read(read_forms(page)[0], page, on_topic=True)
        with catalog.writing() as connection:
            worker.save(connection)

    def started():
        with catalog.reading() as connection:
            return Learning(connection, load_topic("books"))

    one, other = started(), started()
    for n, worker in enumerate([one, other] * 2):
        learn(worker, f"shop{n}", "Dustjacket" if worker is one else "Provenance")
    for n, worker in enumerate([one, other]):
        learn(worker, f"late{n}", "Watermark")
    agreed = started().attributes.agreed_attributes()
    assert sorted(agreed) == ["dustjacket", "provenance", "watermark"]
    with catalog.reading() as connection:
        rows = load_ranker_state(connection, "books").states["attributes"]["pool"]
    assert len(rows) <= 2 * len({row["name"] for row in rows})
