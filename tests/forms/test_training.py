import json
import subprocess
import sys

from crawler.resources import MODELS


def test_one_command_trains_a_model_from_every_source(tmp_path):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/a.html").write_text(
        "<form><input name=q></form><form><input type=password name=p></form>"
    )
    corpus = {"pages/a.html": {"url": "http://a.test/", "forms": ["s", "l"]}}
    (tmp_path / "index.json").write_text(json.dumps(corpus))
    row = {"page": "a.html", "url": "http://b.test/", "controls": ["q"], "searchable": True}
    (tmp_path / "more.jsonl").write_text(json.dumps(row))
    script = [sys.executable, MODELS / "train_searchability.py", tmp_path]
    options = ["--labels", tmp_path / "more.jsonl", "--output", "model.json"]
    said = subprocess.run([*script, *options], capture_output=True, text=True, check=True).stdout
    assert "formasaurus: 2 forms" in said
    assert f"{tmp_path.name}: 1 forms" in said
    weights = json.loads((tmp_path / "model.json").read_text("utf-8"))["weights"]
    assert weights["search box"] > 0 > weights["only sorts, pages or jumps"]


def test_reading_forms_needs_no_learning_library():
    code = """
import sys
from crawler.forms.reader import read_forms
from crawler.pages.parse import parse_page
assert read_forms(parse_page("http://a.test/", b"<form><input name=q>"))[0].searchable
print({"sklearn", "numpy", "scipy"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
