"""Commands that a test starts, watches and signals."""

import subprocess
import time

import pytest

from tests.support.command import FORMSCOUT


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return result


@pytest.fixture
def start():
    """`start("crawl", ...)` gives the process. Whatever still runs at the test's end is killed."""
    started = []

    def run(*arguments):
        command = [*FORMSCOUT, *map(str, arguments)]
        pipe = subprocess.PIPE
        started.append(subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.communicate()
