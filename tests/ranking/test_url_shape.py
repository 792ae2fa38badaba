import pytest

from crawler.ranking.url_shape import shape_of


def shape(path):
    return shape_of(f"http://site.test/{path}")


@pytest.mark.parametrize(
    ("path", "segments", "query"),
    [
        ("", (), ""),
        ("de/Katalog/index.html", ("katalog",), ""),
        ("forum/search.php?mode=advanced", ("forum", "search"), "mode=advanced"),
        ("search%3Fq=1.html", ("search",), "q=1"),
        ("w/index.php?title=Special:Log&page=2", ("w", "special:log"), "page=2"),
        ("?lang=en&q=shop/finder", ("shop", "finder"), "lang=en"),
        ("?page=2", (), "page=2"),
        ("search?q=whales", ("search",), "q=whales"),
        ("indexes/", ("indexes",), ""),
    ],
)
def test_parts(path, segments, query):
    assert (shape(path).segments, shape(path).query) == (segments, query)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("news/2023/a-long-title", "news/2024/and-another-title.html"),
        ("node/1", "node/2345"),
        ("list?colour=red&size=2", "list?size=9&colour=blue"),
    ],
)
def test_pages_of_one_template(one, other):
    assert shape(one).template == shape(other).template != shape("blog/7").template


def test_a_page_with_a_name_of_its_own_has_no_template():
    assert shape("news/archive").template == ""
