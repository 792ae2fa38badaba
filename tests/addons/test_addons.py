import subprocess
import sys
from pathlib import Path

import pytest

import crawler
from crawler.addons import ADDONS
from crawler.service import waiting

PACKAGE = Path(crawler.__file__).parent


def addon_modules_after(code):
    shown = (
        "import sys; print(*(name for name in sys.modules if name.startswith('crawler.addons.')))"
    )
    printed = subprocess.check_output([sys.executable, "-c", f"{code}; {shown}"], text=True)
    return {name.removeprefix("crawler.addons.") for name in printed.split()}


def test_no_core_file_names_an_addons_module():
    """import-linter cannot see a module that is imported by its name in a string."""
    core = (path for path in PACKAGE.rglob("*.py") if PACKAGE / "addons" not in path.parents)
    assert [path for path in core if "crawler.addons" in path.read_text("utf-8")] == []


def test_starting_a_command_imports_only_the_addons_commands():
    expected = {*ADDONS, *(f"{name}.commands" for name in ADDONS)}
    assert addon_modules_after("import crawler.cli") == expected


def test_a_hook_that_is_off_is_not_imported():
    loaded = addon_modules_after(
        "from crawler.addon_loader import load_parts; from crawler.settings import Settings;"
        "load_parts('hook', Settings.load(images=True))"
    )
    assert {name for name in loaded if name.endswith(".hook")} == {"images.hook"}


@pytest.mark.parametrize("name", ["posts.css", "images.css", "reader.css"])
def test_an_addons_static_files_are_served(service, name):
    assert service.client.get(f"/static/{name}").headers["content-type"].startswith("text/css")


def test_routes_that_fetch_wait_outside_the_shared_threads(service, serve, join, monkeypatch):
    web, client, ada = serve(), service.client, join(service, "ada")
    page = {"url": web.url}
    bearer = {"Authorization": f"Bearer {ada.cookies['formscout_reader']}"}
    monkeypatch.setattr(waiting, "MAX_WAITING_ON_ONE", 0)
    replies = [
        client.post("/api/blogs", json={"feed": web.url}),
        client.post("/posts/blogs", data={"feed": web.url}),
        client.post("/api/images", json=page),
        client.post("/images", data=page),
        ada.get("/read/page", params=page),
        ada.get("/read/bookmark", params=page),
        ada.post("/read/bookmark", data=page),
        ada.post("/read/opinion", data=page | {"kind": "rating", "value": 5}),
        client.post("/api/reader/visits", json=page, headers=bearer),
        client.put("/api/reader/bookmarks", json=page, headers=bearer),
        client.put("/api/reader/ratings", json=page | {"value": 5}, headers=bearer),
    ]
    for reply in replies:
        assert reply.status_code == 503, reply.request
        assert f"waiting on {web.url.removeprefix('http://')}." in reply.text
    assert web.hits == []
