import json

from crawler.addons.contexts.reader.accounts import invited_reader, sign_in
from crawler.catalog.store import open_catalog
from tests.support.namesakes import PAGES, PASSWORD, SOURCES, mined, share


def test_cluster_gives_each_document_a_row(formscout, tmp_path):
    rows = (json.dumps({"id": path, "text": PAGES[path]}) for path in (*SOURCES, "/garden"))
    (tmp_path / "docs.jsonl").write_text("\n".join(rows))
    found = formscout("contexts", "cluster", tmp_path / "docs.jsonl", "--json").rows
    assert [row["id"] for row in found] == [*SOURCES, "/garden"]
    assert [row["context"] for row in found] == [1, 1, 2, 2, None]


def test_the_linkbase_is_queried_by_context(formscout):
    with open_catalog("formscout.db", create=True) as catalog:
        share(catalog, *map(mined, SOURCES))
    context = formscout("contexts", "list", "--json").rows[1]["id"]
    table = formscout("contexts", "links", "--context", context, "--phrase", "bush").out
    assert "/people/kate" in table and "/people/vannevar" not in table


def test_readers_are_added_invited_and_removed(formscout):
    formscout("readers", "add", "Ada", stdin=f"{PASSWORD}\n")
    link = formscout("readers", "invite", "bo", "--public-url", "https://read.test/").out
    assert link.startswith("https://read.test/read/join?")
    with open_catalog("formscout.db") as catalog:
        assert sign_in(catalog, "ada", PASSWORD)
        assert invited_reader(catalog, link.strip().partition("=")[2]).name == "bo"
    formscout("readers", "remove", "ADA")
    assert [row["name"] for row in formscout("readers", "list", "--json").rows] == ["bo"]
