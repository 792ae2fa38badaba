import re
from pathlib import Path

import pytest

import crawler
from tests.support.sites import BOOK_FORM, at, bookshop

DOCS = Path(__file__).parents[1] / "docs"


def test_the_manuals_examples_run(internet, capsys):
    internet.pages |= at("shop.example", bookshop())
    examples = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL)
    exec("\n".join(examples), {})
    printed = capsys.readouterr().out
    assert "2 forms in" in printed
    assert "http://shop.example/advanced GET" in printed


def test_forms_are_read_alike_from_a_file_a_url_and_markup(serve, tmp_path):
    web = serve({"/": BOOK_FORM})
    (tmp_path / "saved.html").write_text(BOOK_FORM)
    fetched = crawler.read_forms(web.url, allow_private=True, delay=0)
    assert fetched[0]["topic"] == "books"
    assert crawler.read_forms(tmp_path / "saved.html", url=web.url) == fetched
    assert crawler.read_forms(html=BOOK_FORM.encode(), url=web.url) == fetched


def test_a_crawl_that_fetches_nothing_raises(serve):
    with pytest.raises(crawler.FormscoutError, match="--allow-private"):
        crawler.crawl("books", serve(bookshop()).url)


@pytest.mark.parametrize(
    "call",
    [
        lambda: crawler.crawl("no-such-topic"),
        lambda: crawler.crawl("books", max_pages=-1),
        lambda: crawler.search(db="missing.db"),
        lambda: crawler.read_forms("missing.html"),
    ],
)
def test_bad_input_is_an_input_error(call):
    with pytest.raises(crawler.InputError):
        call()
