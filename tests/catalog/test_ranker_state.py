from crawler.catalog.ranker_state import RankerState, load_ranker_state, save_ranker_state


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
