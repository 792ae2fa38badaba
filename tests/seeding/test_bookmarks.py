import json

import pytest

from crawler.seeding.bookmarks import BrowserBookmark, is_bookmarks, read_bookmarks

NETSCAPE = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
<DL><p>
    <DT><H3 ADD_DATE="1">Reading</H3>
    <DD>A note on the folder
    <DL><p>
        <DT><H3>Old</H3>
        <DL><p>
            <DT><A HREF="http://books.test/?a=1&amp;b=2" ICON="data:,">Bücher &amp; more</A>
        </DL><p>
        <DT><A HREF="javascript:void(0)">A bookmarklet</A>
        <DT><A HREF="https://poems.test">Poems</A>
    </DL><p>
    <DT><A HREF="https://maps.test/">Maps</A>
</DL><p>
"""


def tree(name, url):
    books = {name: "Bücher & more", url: "http://books.test/?a=1&b=2"}
    reading = [
        {name: "Old", "children": [books]},
        {name: "A bookmarklet", url: "javascript:void(0)"},
        {name: "Poems", url: "https://poems.test"},
    ]
    return {
        "children": [
            {name: "Reading", "children": reading},
            {name: "Maps", url: "https://maps.test/"},
        ]
    }


CHROME = json.dumps({"roots": {"other": tree("name", "url")}, "version": 1})
FIREFOX = json.dumps(tree("title", "uri"))


@pytest.mark.parametrize("export", [NETSCAPE, CHROME, FIREFOX], ids=["html", "chrome", "firefox"])
def test_titles_and_folders(export):
    assert is_bookmarks(export)
    assert read_bookmarks(export) == [
        BrowserBookmark("http://books.test/?a=1&b=2", "Bücher & more", ("Reading", "Old")),
        BrowserBookmark("https://poems.test/", "Poems", ("Reading",)),
        BrowserBookmark("https://maps.test/", "Maps", ()),
    ]


def test_a_folder_of_thousands():
    entries = "".join(f'<DT><A HREF="http://books.test/{n}">{n}</A>\n' for n in range(5000))
    assert len(read_bookmarks(f"<DL><p>{entries}</DL>")) == 5000


@pytest.mark.parametrize("text", ["<https://books.test/>", "[::1]:8000", "books.test"])
def test_a_list_is_not_an_export(text):
    assert not is_bookmarks(text)
