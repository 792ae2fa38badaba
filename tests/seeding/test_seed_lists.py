from pathlib import Path

import pytest

from crawler.errors import InputError
from crawler.seeding.seed_lists import MAX_FILE_BYTES, Seed, parse_seed, read_seed_file

BOTH = [Seed("http://books.test/a"), Seed("https://maps.test/", "http://maps.test/")]


def read(content):
    Path("seeds").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_seed_file("seeds")


@pytest.mark.parametrize(
    "text, seed",
    [
        (" HTTP://Books.Test#top ", Seed("http://books.test/")),
        ("<https://books.test/a,b>", Seed("https://books.test/a,b")),
        ("books.test/a?b=c", Seed("https://books.test/a?b=c", "http://books.test/a?b=c")),
        ("localhost:8000", Seed("https://localhost:8000/", "http://localhost:8000/")),
        ("wiki:8000", Seed("https://wiki:8000/", "http://wiki:8000/")),
        ("bücher.test", Seed("https://xn--bcher-kva.test/", "http://xn--bcher-kva.test/")),
    ],
)
def test_a_seed(text, seed):
    assert parse_seed(text) == seed


@pytest.mark.parametrize(
    "text",
    ["", "books", "3.14", "ftp://a.test", "me@a.test", "mailto:me@a.test", "http://[x", "a b.test"],
)
def test_what_is_no_seed(text):
    with pytest.raises(InputError, match="not an http"):
        parse_seed(text)


@pytest.mark.parametrize(
    "content",
    [
        "# Mine\n\nhttp://books.test/a  # the best\n  maps.test\nhttp://books.test/a\n",
        "\ufeffhttp://books.test/a\r\nmaps.test\r\n",
        "http://books.test/a\rmaps.test",
        "http://books.test/a\nmaps.test".encode("utf-16"),
        "Sites to crawl\n\n- http://books.test/a\n- maps.test\n",
        "http://books.test/a, maps.test",
        "http://books.test/a maps.test",
        "The Books.com shop: http://books.test/a\nmaps.test",
        "URL\nhttp://books.test/a\nmaps.test\n",
        "Books,http://books.test/a\nMaps,maps.test\n",
        'name,url,notes\n"Books, old",http://books.test/a,see http://c.test\nMaps,maps.test,\n',
        "My list;;\n;;\nName;Web Site;Mail\nBooks;http://books.test/a;a@b.test\n;;\nM;maps.test;\n",
        "sep=;\nname;URL\nBooks;http://books.test/a\nNone yet;\nMaps;maps.test\n",
        "site\tlogo url\tURL\nBooks.com\thttp://c.test/a.png\thttp://books.test/a\nM\t\tmaps.test\n",
        '#,Adresse,Notiz\n1,http://books.test/a,"zwei\nZeilen"\n2,maps.test,\n',
        "name,url\nBücher,http://books.test/a\nMaps,maps.test\n".encode("cp1252"),
    ],
)
def test_files_as_people_keep_them(content):
    assert read(content) == BOTH


def test_a_comma_inside_a_url():
    assert read("http://maps.test/@1,2;3\n") == [Seed("http://maps.test/@1,2;3")]


def test_thousands_of_seeds_on_one_line():
    assert len(read(",".join(f"http://{n}.test" for n in range(20_000)))) == 20_000


def test_a_bookmarks_export():
    export = '<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p><DT><A HREF="http://books.test/a">B</A>'
    assert read(export) == BOTH[:1]


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "holds no seeds"),
        ("# only this\n", "holds no seeds"),
        ("books.test\nmaps\n", "line 2: 'maps' is not"),
        ("htp://books.test\nmaps.test\n", "line 1: 'htp://books.test' is not"),
        ("name,url\nBooks,books.test\nMaps,soon\n", "line 3: 'soon' is not"),
        ("from,to\na.test,b.test\n", "both 'from' and 'to'"),
        ("http://books.test/é\n".encode("cp1252"), "line 1 is not in UTF-8"),
        (b"PK\x03\x04\x00\x00", "not text"),
        pytest.param("a" * 200_000, "overlong line", id="overlong"),
        ('{"roots": ', "not valid JSON"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_files_that_cannot_be_read(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    for name, message in [("missing", "No such file"), (".", "directory"), ("huge", "64 MiB")]:
        with pytest.raises(InputError, match=message):
            read_seed_file(name)
