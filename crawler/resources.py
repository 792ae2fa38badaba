"""The shipped data: inside the package in a wheel, beside it in a checkout."""

import tomllib
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

MODELS = _DATA / "models"
SEEDS = _DATA / "seeds"


def word_lists(name: str) -> dict[str, Any]:
    return tomllib.loads((SEEDS / "words" / f"{name}.toml").read_text("utf-8"))
