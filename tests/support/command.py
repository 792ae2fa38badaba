"""The command line, run as a user runs it."""

import json
from dataclasses import dataclass

import pytest

from tests.support.processes import FORMSCOUT

__all__ = ["FORMSCOUT", "Run"]


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


@pytest.fixture
def formscout(start, monkeypatch):
    """`formscout("search", "--json").rows`. It fails the test unless the exit code is `code`."""
    monkeypatch.setenv("COLUMNS", "160")

    def run(*arguments, code=0, stdin="", timeout=300):
        process = start(*arguments)
        out, err = process.communicate(stdin, timeout)
        assert "Traceback" not in err, err
        assert process.returncode == code, err
        return Run(process.returncode, out, err)

    return run
