"""The shipped data: inside the package in a wheel, beside it in a checkout."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

MODELS = _DATA / "models"
SEEDS = _DATA / "seeds"


@cache
def word_lists(name: str) -> dict[str, Any]:
    return tomllib.loads((SEEDS / "words" / f"{name}.toml").read_text("utf-8"))


@cache
def word_set(name: str) -> frozenset[str]:
    lines = (SEEDS / "words" / f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines for word in line.partition("#")[0].split())
