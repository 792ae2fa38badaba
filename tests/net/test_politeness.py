import pytest

from crawler.net.politeness import Pace, retry_after, user_agent
from crawler.settings import Settings


@pytest.fixture(autouse=True)
def _real_back_off(monkeypatch):
    monkeypatch.undo()


def waits(replies, delay=0):
    pace = Pace()
    return [pace.note(*reply) or pace.wait(delay) for reply in replies]


def test_the_user_agent_names_the_product_and_the_operator():
    assert user_agent(Settings()).startswith("Formscout/")
    assert user_agent(Settings(contact="Lab (EU)")).endswith(r"; +Lab \(EU\))")


@pytest.mark.parametrize(
    "said, seconds",
    [
        ("120", 120),
        ("Wed, 21 Oct 2015 07:28:30 GMT", 30),
        ("Wed Oct 21 07:28:30 2015", 30),
        ("Wed, 21 Oct 2015 07:00:00 GMT", 0),
        ("9" * 5000, 86400),
        *[(junk, None) for junk in ("", "-5", "nan", "soon", "²")],
    ],
    ids=lambda value: str(value)[:30],
)
def test_retry_after(said, seconds):
    assert retry_after({"retry-after": said, "date": "Wed, 21 Oct 2015 07:28:00 GMT"}) == seconds


def test_crawl_delay_only_raises_the_delay():
    for delay, expected in [(0, 2), (5, 5)]:
        pace = Pace()
        pace.crawl_delay = 2
        assert pace.wait(delay) == expected


def test_failures_double_the_wait_up_to_a_minute_and_a_success_ends_it():
    assert waits([(None, 0)] * 8 + [(200, 0)]) == [1, 2, 4, 8, 16, 32, 60, 60, 0]


def test_one_broken_page_is_not_a_failing_host():
    assert waits([(500, 0), (404, 0), (500, 0), (502, 0)]) == [0, 0, 0, 2]


def test_retry_after_holds_for_one_request():
    assert waits([(429, 0, 300), (200, 0, 300), (503, 0, 7)]) == [300, 0, 7]


def test_a_busy_server_is_not_slowed_but_a_slow_one_is_rested():
    assert set(waits([(200, 0.9), (200, 8), (200, 2.5), (200, 6), (200, 5)])) == {0}
    assert waits([(200, 5), (200, 6), (200, 7), (200, 0.2)], delay=1) == [1, 1, 5, 1]
