import json

import pytest

from crawler.addons.contexts.documents import InputDocument, read_documents
from crawler.errors import InputError

ROWS = [{"id": "a", "title": "Café", "text": "One\u2028two"}, {"id": 2, "title": None, "text": "b"}]
LINES = "\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS)


@pytest.mark.parametrize(
    "saved",
    [
        LINES.encode(),
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.replace('"id"', '"ID"').encode(),
        json.dumps(ROWS, indent=2).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "docs").write_bytes(saved)
    expected = [InputDocument("a", "Café", "One\u2028two"), InputDocument(2, "", "b")]
    assert read_documents(tmp_path / "docs") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"id": 1, "text": "a"}\n\n{"id": 2,', "line 3 is not valid JSON"),
        ('{"id": 1, "text": "a"}\n{"id": 1, "text": "b"}', "line 2: the id 1 is used twice"),
        ('{"id": 1, "body": "a"}', "line 1: a document is an object"),
        ('{"id": [], "text": "a"}', "the id must be"),
        ('{"id": 1, "text": 5}', "must be strings"),
        ('{"text": "a"}\n' * 10_001, "more than 10,000"),
    ],
    ids=range(6),
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, text, message):
    (tmp_path / "docs").write_text(text)
    with pytest.raises(InputError, match=message):
        read_documents(tmp_path / "docs")


def test_a_file_in_an_older_encoding_is_refused_and_not_mangled(tmp_path):
    (tmp_path / "docs").write_text('{"text": "a"}\n{"text": "crème"}', "cp1252")
    with pytest.raises(InputError, match=r"line 2 is not in UTF-8.*Windows-1252"):
        read_documents(tmp_path / "docs")
