"""Waiting on a condition, which a loaded machine cannot upset as it can a sleep."""

import time


def wait_for(condition, seconds=120):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.02)
    return value
