"""A catalog and a topic file that release 0.1 wrote."""

from tests.compatibility.interface import WINE_CRAWL, recorded, rows_or_lines, sign_in


def with_keys_of(released, today):
    """`today` without the keys that were added since."""
    if isinstance(released, dict) and isinstance(today, dict):
        kept = {key: with_keys_of(released[key], today[key]) for key in released.keys() & today}
        if kept.get("why_empty") and released["why_empty"]:  # advice for people, in today's words
            kept["why_empty"] = released["why_empty"]
        return kept
    if isinstance(released, list) and isinstance(today, list) and len(released) == len(today):
        return list(map(with_keys_of, released, today))
    return today


def test_commands_list_what_the_release_listed(release, formscout):
    for line, released in recorded("listings").items():
        today = rows_or_lines(formscout(*line.split()).out)
        assert with_keys_of(released, today) == released, line


def test_the_api_lists_what_the_release_listed(release, serve_catalog):
    with serve_catalog() as client:
        sign_in(client)
        for path, released in recorded("api").items():
            assert with_keys_of(released, client.get(path).json()) == released, path


def test_the_stopped_crawl_goes_on_from_its_frontier(release, formscout, internet):
    (crawl,) = formscout(*WINE_CRAWL, "--json").rows
    assert (crawl["id"], crawl["state"], crawl["forms"]) == (4, "finished", 4)
    read_before = {"http://directory.test/", "http://cellar.test/", "http://cellar.test/list"}
    assert read_before.isdisjoint(internet.fetched)
    found = formscout("search", "--topic", "wines", "--attribute", "vintage", "--json").rows
    assert {form["page_url"] for form in found} == {
        "http://cellar.test/advanced",
        "http://vintner.test/advanced",
    }


def test_a_recrawl_keeps_ids_history_and_corrections(release, formscout):
    formscout("crawl", "books", "--seed", "http://books.test/", "--seed-sites-only", "--delay", 0)
    forms = formscout("search", "--site", "books.test", "--status", "all", "--json").rows
    assert {form["id"]: (form["status"], form["topic"]) for form in forms} == {
        1: ("live", "books"),
        2: ("gone", "scholarly"),
        3: ("not-relevant", "books"),
    }
    (shown,) = formscout("show", 1, "--json").rows
    assert [change["kind"] for change in shown["history"]] == ["new", "changed"]


def test_released_schedules_and_blogs_take_what_was_added_since(release, formscout, serve_catalog):
    assert {row["paused"] for row in formscout("schedule", "list", "--json").rows} == {False}
    with serve_catalog() as client:
        assert client.put("/api/schedules/1/pause", json={"paused": True}).json()["paused"]
        assert client.get(client.put("/api/changes/feed").json()["url"]).is_success
        for path in ("/schedules/1/edit", "/crawls?again=1", "/posts/blogs/1"):
            assert client.get(path).status_code == 200, path


def test_a_stored_form_is_queried(release, formscout):
    records = formscout("query", "--form", 1, "author=Dickens", "--delay", 0, "--json").rows
    assert [(r["title"], r["url"]) for r in records] == [
        ("Bleak House", "http://books.test/book/3")
    ]


def test_a_stored_form_is_harvested(release, formscout):
    formscout("harvest", "--form", 1, "--delay", 0, "--require-complete")
    [found] = formscout("records", "search", "bleak", "--json").rows
    assert found["url"] == "http://books.test/book/3"
