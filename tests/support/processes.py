"""Commands that a test starts, watches and signals."""

import subprocess

import pytest

from tests.support.command import FORMSCOUT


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
