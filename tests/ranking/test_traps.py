from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.net.urls import resolve
from crawler.pages.parse import parse_page
from crawler.ranking.leads import worth_fetching
from crawler.ranking.traps import page_key, page_signature
from crawler.ranking.url_shape import shape_of

SITE = "http://shop.test"
TOKEN = "0a1b2c3d4e5f60718293a4b5c6d7e8f9"
PROSE = "<p>Long enough to be told by its words. " * 60


@pytest.mark.parametrize(
    "url",
    [
        "https://www.shop.test/books?a=1&b=2",
        f"{SITE}/books/?b=2&a=1",
        f"{SITE}/books/index.php?a=1&b=2&",
        f"{SITE}/books;jsessionid=AB12?a=1&b=2",
        f"{SITE}/(S(lit3py55t21z5v55vlm25s55))/books?a=1&b=2",
        f"{SITE}/books?PHPSESSID=x&a=1&b=2&utm_source=mail&fbclid=9",
        f"{SITE}/books?a=1&sid={TOKEN}&b=2",
        f"{SITE}/books?a=1&b=2&CFID=7&CFTOKEN=8",
    ],
)
def test_one_page_has_one_key(url):
    assert page_key(url) == page_key(f"{SITE}/books?a=1&b=2")


@pytest.mark.parametrize(
    "path", ["/story?sid=1{}", "/talks?session={}", "/?s=whales{}", "/p{}", "/talk?session_id={}"]
)
def test_different_pages_keep_different_keys(path):
    assert page_key(SITE + path.format(1)) != page_key(SITE + path.format(2))


@pytest.mark.parametrize(
    "path",
    [
        "/logo.PNG",
        "/report.pdf?download=1",
        "/user/logout",
        "/index.php?action=logout",
        "/shop?add-to-cart=7",
        "/checkout/cart/add/product/7/",
        "/blog/feed/",
        "/docs/help/docs/help/docs/help/",
        "/" + "".join(f"level{n}/" for n in range(20)),
        "/list?" + "&".join(f"facet{n}=x" for n in range(12)),
        f"/calendar/{date.today().year + 10}/04/",
        f"/events?month=4&year={date.today().year + 10}",
    ],
)
def test_not_worth_fetching(path):
    assert not worth_fetching(SITE + path)


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/search.php?file=a.pdf",
        "/catalogoutlet/",
        "/blogoutreach",
        "/v1.2/search",
        "/a/a/a/aardvark",
        "/news/2001/01/01/news",
        "/events/2150/12-angry-men",
        f"/calendar/{date.today().year + 1}/04/",
        "/products/2099/03",
    ],
)
def test_worth_fetching(path):
    assert worth_fetching(SITE + path)


def signature(path, markup):
    return page_signature(parse_page(SITE + path, markup.encode()))


@pytest.mark.parametrize("prose", ["", PROSE])
@pytest.mark.parametrize(
    "markup",
    [
        "<title>Shop</title><a href='/x?PHPSESSID=0a1b2c3d4e5f6071{n}'>Welcome</a>",
        "<title>Shop</title><p>There is nothing at {path} here.",
        "<title>Page not found</title><p>Request {n}. You might like offer {n}.",
    ],
)
def test_copies_and_soft_404s_share_a_signature(markup, prose):
    one, two = (
        signature(f"/gone{n}", markup.format(n=n, path=f"/gone{n}") + prose) for n in (11, 22)
    )
    assert one == two


@pytest.mark.parametrize(
    "markup",
    [
        "<title>Shop</title><p>Item {n}" + PROSE,
        "<title>Gallery</title><img src={n}.jpg><a href=next{n}>Next</a>",
        "<frameset><frame src=part{n}.html></frameset>",
        "<title>Shop</title><form action=/find{n}><input name=q></form>" + PROSE,
        "<title>Search: not found</title><form action=/find{n}><input name=q></form>",
    ],
)
def test_real_pages_that_are_much_alike_keep_their_own_signatures(markup):
    assert signature("/a", markup.format(n=1)) != signature("/b", markup.format(n=2))


@given(st.text("/?&=;%.()-_ a1é\\", max_size=30) | st.text(max_size=30))
def test_any_address_can_be_judged(rest):
    if url := resolve(f"{SITE}/{rest}"):
        assert page_key(url).startswith("shop.test")
        assert worth_fetching(url) in (True, False)
        assert "" not in shape_of(url).segments


@pytest.mark.parametrize("prose", ["", PROSE])
def test_sections_whose_forms_are_named_after_them_are_no_copies(prose):
    markup = "<title>Library</title><form action=/search/{}><input name=q></form>" + prose
    assert signature("/maps", markup.format("maps")) != signature("/art", markup.format("art"))
