from crawler.catalog.lessons import Lessons, load_lessons, save_lessons


def test_two_writers_counts_add_up_and_their_weights_meet(catalog):
    with catalog.writing() as connection:
        shared = save_lessons(connection, "books", Lessons(), {"n": 5, "w": {"a": 1.0, "b": 1.0}})
        save_lessons(connection, "books", shared, {"n": 7, "w": {"a": 2.0, "b": 1.0, "c": 0.5}})
        merged = save_lessons(connection, "books", shared, {"n": 6, "w": {"a": 3.0, "b": 0.0}})
        assert merged.states == {"n": 8, "w": {"a": 2.5, "b": 0.0, "c": 0.5}}
        assert load_lessons(connection, "books") == merged
        assert load_lessons(connection, "jobs") == Lessons()
