from pathlib import Path

from tests.support.readings import box, search_page
from tests.support.web import Answer

BOOKS = search_page(box("Writer", "txtWriter") + box("ISBN", "isbn"), "Rare books")
LOGIN = '<form method="post"><input name="user"><input type="password" name="pw"></form>'
LOCAL = ("--allow-private", "--delay", "0")
DESCRIPTION = """<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
<ShortName>Books</ShortName><Url type="text/html" template="/find?q={searchTerms}"/>
</OpenSearchDescription>"""


def test_a_file_gives_a_row_for_each_form(formscout):
    Path("page.html").write_text(BOOKS + LOGIN)
    search, login = formscout("inspect", "page.html", "--url", "http://b.test/a/", "--json").rows
    assert (search["source"], search["kind"], search["index"]) == ("page.html", "form", 0)
    assert (search["searchable"], search["topic"]) == (True, "books")
    assert search["request"]["url"] == "http://b.test/search?txtWriter=&isbn="
    assert [(f["name"], f["type"], f["label"]) for f in search["fields"]][1] == (
        "isbn",
        "text",
        "ISBN",
    )
    assert {a["name"]: a["fields"] for a in search["attributes"]} == {
        "author": ["txtWriter"],
        "isbn": ["isbn"],
    }
    assert (login["index"], login["searchable"], login["topic"]) == (1, False, None)


def test_the_working_is_shown_and_a_pages_text_stays_text(formscout):
    hostile = BOOKS.replace('name="isbn"', 'name="[red]isbn\x1b[2J"')
    shown = formscout("inspect", "-", stdin=hostile + LOGIN).out
    assert "2 forms, 1 searchable" in shown and "topic books" in shown
    assert 'WordNet has "writer" as a synonym of "author"' in shown
    assert "[red]isbn" in shown and "\x1b" not in shown


def test_a_saved_page_is_where_it_says_and_fetches_nothing(formscout, serve):
    web = serve({"/frame": BOOKS})
    head = f'<link rel="canonical" href="{web.url}/a"><iframe src="{web.url}/frame"></iframe>'
    Path("page.html").write_text(head + BOOKS)
    [row] = formscout("inspect", "page.html", "--json", *LOCAL).rows
    assert row["action"] == f"{web.url}/search"
    assert web.hits == []


def test_frames_and_opensearch_descriptions_are_followed(formscout, serve):
    web = serve(
        {
            "/": '<link rel="search" type="application/opensearchdescription+xml" href="/os.xml">'
            '<iframe src="/outer"></iframe><iframe src="/gone"></iframe>',
            "/outer": '<frameset><frame src="/inner"><frame src="/"></frameset>',
            "/inner": BOOKS,
            "/os.xml": Answer(DESCRIPTION, headers={"Content-Type": "application/xml"}),
        }
    )
    run = formscout("inspect", f"{web.url}/", "--json", *LOCAL)
    assert [(row["kind"], row["page_url"], row["index"]) for row in run.rows] == [
        ("form", f"{web.url}/inner", 0),
        ("opensearch", f"{web.url}/", None),
    ]
    assert [attribute["name"] for attribute in run.rows[1]["attributes"]] == ["keywords"]
    assert "404" in run.err
    assert web.fetched.count("/") == 1


def test_endless_frames_end(formscout, serve):
    web = serve({"*": lambda hit: f'<iframe src="{hit.url}x"></iframe>'})
    assert "first 10 frames" in formscout("inspect", f"{web.url}/", *LOCAL).err
    assert len(web.fetched) == 11


def test_a_script_built_page_is_rendered_only_with_the_browser(formscout, serve, chromium_path):
    shell = f'<div id="root"></div><script>root.innerHTML = `{BOOKS}`</script>'
    url = f"{serve({'/': shell}).url}/"
    plain = formscout("inspect", url, "--json", *LOCAL)
    assert plain.rows == [] and "--browser" in plain.err
    [row] = formscout("inspect", url, "--json", "--browser", *LOCAL).rows
    assert row["topic"] == "books"


def test_a_bad_source_is_reported_and_the_rest_are_read(formscout, serve):
    Path("page.html").write_text(BOOKS)
    run = formscout("inspect", "missing.html", ".", "page.html", "--json", code=2)
    assert len(run.rows) == 1
    assert "Cannot read missing.html" in run.err and "Cannot read ." in run.err

    web = serve({"/a.pdf": Answer("%PDF", headers={"Content-Type": "application/pdf"})})
    failed = formscout("inspect", f"{web.url}/a.pdf", f"{web.url}/b", *LOCAL, code=1).err
    assert "not a web page" in failed and "404" in failed


def test_limits_and_the_address_rule_hold(formscout, serve):
    Path("page.html").write_text(BOOKS)
    assert (
        "--max-body-bytes" in formscout("inspect", "page.html", "--max-body-bytes", 9, code=2).err
    )
    web = serve({"/": BOOKS})
    assert "--allow-private" in formscout("inspect", web.url, code=1).err
    assert web.hits == []
