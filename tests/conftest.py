import os
from pathlib import Path

import pytest
from hypothesis import settings

from crawler.net import politeness

_SUPPORT = Path(__file__).with_name("support")

pytest_plugins = [f"tests.support.{file.stem}" for file in sorted(_SUPPORT.glob("[a-z]*.py"))]
pytest.register_assert_rewrite(*pytest_plugins)

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    """No test sees the developer's settings or proxy, or writes into the checkout."""
    for name in list(os.environ):
        if name.startswith("FORMSCOUT_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(politeness, "FIRST_BACK_OFF", 0.02)
