import json
import subprocess
from pathlib import Path

import yaml

from crawler.catalog.model import Query
from crawler.operations.export import Export
from crawler.operations.query import query_form
from crawler.querying.model import collect
from tests.support.programs import lacking

# Debian's searx, which SearXNG was forked from, has the same xpath engine.
CONSUMER = """
import json, sys, requests, yaml
from searx.engines import load_engine
(settings,) = yaml.safe_load(sys.stdin)["engines"]
engine, results = load_engine(settings), []
for page in (1, 2):
    asked = {"pageno": page, "language": "all", "safesearch": 0, "cookies": {}, "headers": {}}
    results += engine.response(requests.get(engine.request("e", asked)["url"]))
json.dump(results, sys.stdout)
"""


SEARX_SETTINGS = """
general: {}
ui: {static_path: ''}
server: {}
brand: {}
search: {}
outgoing: {request_timeout: 5}
"""


def test_a_real_engine_reads_the_same_records_over_two_pages(shops, tmp_path, monkeypatch):
    if not Path("/usr/lib/python3/dist-packages/searx").is_dir():
        lacking("Debian's python3-searx")
    (tmp_path / "searx.yml").write_text(SEARX_SETTINGS)
    monkeypatch.setenv("SEARX_SETTINGS_PATH", str(tmp_path / "searx.yml"))
    box = shops.form("s")
    ours = collect(query_form(shops.catalog, box.id, {"keywords": "e"}, shops.settings)).records
    settings = "".join(Export(shops.catalog, Query(site=box.site), "searxng").text())
    theirs = json.loads(
        subprocess.check_output(["/usr/bin/python3", "-Ic", CONSUMER], input=settings, text=True)
    )
    assert len(theirs) > 10
    assert [(r["url"], r["title"]) for r in theirs] == [
        (found.record.url, found.record.title) for found in ours[:20]
    ]


def test_a_form_that_was_never_queried_is_listed_with_what_to_do(shops):
    export = Export(shops.catalog, Query(site=shops.form("s").site), "searxng")
    assert yaml.safe_load("".join(export.text())) == {"engines": []}
    assert "formscout probe" in export.left_out[0].reason
