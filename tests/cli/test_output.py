import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.support.command import FORMSCOUT

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}


@pytest.fixture
def show(tmp_path):
    (topic := tmp_path / "cakes.toml").write_text('vocabulary = "gâteau, 菓子"', "utf-8")
    return [*FORMSCOUT, "topics", "show", topic]


@pytest.mark.parametrize("locale", [ASCII, {"PYTHONIOENCODING": "cp1252"}])
def test_json_is_whole_in_any_locale(show, locale):
    printed = subprocess.check_output([*show, "--json"], env=os.environ | locale)
    assert json.loads(printed)["vocabulary"] == ["gâteau", "菓子"]


def test_text_escapes_what_the_locale_lacks(show):
    assert b"g\\xe2teau" in subprocess.check_output(show, env=os.environ | ASCII)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="There is no /dev/full")
@pytest.mark.parametrize("flags", [[], ["--json"], ["--help"]])
def test_a_full_disk_is_one_sentence(show, flags):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*show, *flags], stdout=full, stderr=subprocess.PIPE, check=False)
    assert done.returncode == 1
    assert done.stderr == b"Error: The output was cut short: No space left on device.\n"
