from itertools import count
from urllib.parse import parse_qs, urlsplit

from crawler.querying.listing import SearchListing
from crawler.sources.form import FormSource
from tests.support.querying import local, reading_of
from tests.support.web import Answer

FORM = "<form action=/find><input type=search name=q><button>Search</button></form>"


def remembering_site():
    """It keeps each visitor's latest query, and its pager does not repeat it."""
    visitors, latest = count(), {}

    def home(hit):
        cookie = hit.headers["Cookie"] or f"visitor={next(visitors)}"
        return Answer(FORM, headers={"Set-Cookie": cookie})

    def find(hit):
        asked, visitor = parse_qs(urlsplit(hit.url).query), hit.headers["Cookie"]
        word = latest[visitor] = asked["q"][0] if "q" in asked else latest[visitor]
        if word not in ("austen", "dickens"):
            return "<p>No results found."
        page = asked.get("page", ["1"])[0]
        books = "".join(
            f"<li><a href=/{word}/{page}{n}>Volume {page}{n} of the works of {word}</a>"
            for n in range(5)
        )
        return f"<ul class=results>{books}</ul><a rel=next href='/find?page=2'>Next</a>"

    return {"/": home, "/find": find}


def test_queries_of_one_site_each_page_through_their_own_results(serve):
    web, settings, words = serve(remembering_site()), local(delay=0.05), ("austen", "dickens")
    reading = reading_of(FORM, f"{web.url}/")
    with FormSource(reading, settings) as one, FormSource(reading, settings) as other:
        pages = [
            SearchListing(source, source.prepare({"keywords": [word]}))
            for source, word in zip((one, other), words, strict=True)
        ]
        titles = [each.read_page()[0].title for each in pages * 2]
    assert titles == [f"Volume {n}0 of the works of {word}" for n in (1, 2) for word in words]
    assert [hit.url for hit in web.hits].count("/robots.txt") == 1
    assert web.hits[-1].at - web.hits[-2].at >= settings.delay
