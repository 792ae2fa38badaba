import resource
from types import SimpleNamespace

import pytest

from crawler.settings import Settings
from crawler.spiders import slots
from crawler.spiders.slots import FEWEST, Slots

BROAD = Settings(max_pages=10**6)


@pytest.fixture
def machine(monkeypatch):
    """`machine.run(...)` fills the slots for a minute, in which each visit takes `cost` of it."""
    state = SimpleNamespace(now=0.0, busy=0.0, memory=0)
    monkeypatch.setattr(slots, "time", SimpleNamespace(monotonic=lambda: state.now))
    monkeypatch.setattr(slots, "busy_seconds", lambda: state.busy)
    monkeypatch.setattr(slots, "_peak_memory", lambda: state.memory)

    def run(cost, settings=BROAD):
        limit, begun = Slots(settings.concurrency), 0
        for _ in range(60):
            begun = begun * 4 // 5  # some have ended
            begun += max(limit.free([], begun, settings), 0)
            state.now, state.busy = state.now + 1, state.busy + min(begun * cost, 1)
        return begun

    state.run = run
    return state


def test_visits_are_added_until_the_thread_is_busy(machine):
    assert 150 <= machine.run(1 / 200) <= 260
    assert machine.run(1) == FEWEST


def test_a_small_budget_or_a_stated_number_bounds_them(machine):
    assert machine.run(0, Settings(max_pages=2000)) == 80
    assert machine.run(0, Settings(max_pages=10**6, concurrency=3)) == 3


def test_open_files_and_memory_bound_them(machine, monkeypatch):
    machine.memory = 2**30
    assert machine.run(0) == 4 * FEWEST
    machine.memory = 0
    monkeypatch.setattr(resource, "getrlimit", lambda _: (328, 328))
    assert machine.run(0) == 100


def test_a_stalled_visit_has_no_slot():
    visits = [SimpleNamespace(fetcher=SimpleNamespace(is_stalled=n > 0)) for n in range(5)]
    assert Slots(2).free(visits, len(visits), BROAD) == 1
