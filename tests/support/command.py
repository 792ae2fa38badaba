"""The command line, run as a user runs it."""

import json
import subprocess
import sys
from dataclasses import dataclass

import pytest

FORMSCOUT = [sys.executable, "-m", "crawler"]


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


@pytest.fixture
def formscout(monkeypatch):
    """`formscout("search", "--json").rows`. It fails the test unless the exit code is `code`."""
    monkeypatch.setenv("COLUMNS", "160")

    def run(*arguments, code=0, stdin="", timeout=300):
        command = [*FORMSCOUT, *map(str, arguments)]
        done = subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", timeout=timeout
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, done.stderr
        return Run(done.returncode, done.stdout, done.stderr)

    return run
