"""All that release 0.1 offered is still there. More may be."""

import pytest

from tests.compatibility import interface
from tests.support.command import FORMSCOUT

PAGES = """/ /forms/1 /changes /changes.atom /topics /topics/cheeses /topics/cheeses/edit /crawls
/crawls/4 /schedules /posts /posts/1 /posts/blogs /posts/blogs/1 /images /contexts /contexts/readers
/read/sign-in /healthz /metrics""".split()
READER_PAGES = """/read /read/page?url=http://birds.test/wrens/ /read/search?q=tides
/read/bookmarks /read/trails /read/interests /read/profile /read/profile.json""".split()


def lost(name, today):
    """What the file `name` records and `today` lacks."""
    released = {key: set(names.split()) for key, names in interface.recorded(name).items()}
    return {
        key: names - today[key] if key in today else "all of it"
        for key, names in released.items()
        if key not in today or names - today[key]
    }


def test_commands_and_their_flags(formscout):
    shown = {
        name: formscout(*name.split(), "--help").out for name in interface.recorded("commands")
    }
    assert lost("commands", {name: interface.flags_in(text) for name, text in shown.items()}) == {}


@pytest.mark.usefixtures("sqlite_release")
def test_the_keys_that_commands_print(formscout):
    printed = {line: formscout(*line.split()).rows for line in interface.recorded("keys")}
    assert lost("keys", {line: interface.key_paths(rows) for line, rows in printed.items()}) == {}


@pytest.mark.usefixtures("sqlite_release")
def test_routes_and_pages(serve_catalog):
    with serve_catalog() as client:
        assert lost("routes", interface.routes_in(client.get("/openapi.json").json())) == {}
        assert [path for path in PAGES if client.get(path).status_code != 200] == []
        client.post(
            "/read/sign-in",
            data=interface.READER,
            headers={"Referer": str(client.base_url.join("/read"))},
        )
        assert [path for path in READER_PAGES if client.get(path).status_code != 200] == []


@pytest.mark.usefixtures("sqlite_release")
def test_mcp_tools_and_their_arguments():
    assert lost("tools", interface.mcp_tools(FORMSCOUT)) == {}
