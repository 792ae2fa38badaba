import pytest

from crawler.errors import RefusedError
from crawler.operations.page_loader import PageLoader
from crawler.pages.barriers import BarrierError
from crawler.settings import Settings
from tests.support.sites import BOOK_FORM
from tests.support.web import Answer


def meta(content):
    return f'<meta http-equiv="Refresh" content="{content}">'


def landed(web):
    with PageLoader(Settings(allow_private=True, delay=0)) as loader:
        return loader.load(f"{web.url}/").url.removeprefix(web.url)


@pytest.mark.parametrize(
    "home",
    [
        Answer("Moved", headers={"Refresh": "0; url=/new"}),
        Answer("Moved", headers={"Refresh": "3,/new", "Content-Type": ""}),
        meta("0;URL='new'"),
        f"<body><p>We have moved.</p>{meta('30; url=/new')}",
        f"<noscript>{meta('0; url=/new')}</noscript><div id=app></div>",
        meta("soon") + meta(".5 /new") + BOOK_FORM,
    ],
)
def test_a_refresh_is_followed(serve, home):
    assert landed(serve({"/": home, "/new": BOOK_FORM})) == "/new"


@pytest.mark.parametrize(
    "refresh",
    [meta("900; url=/logout"), meta("5"), f"<noscript>{meta('0; url=/enable-scripts')}</noscript>"],
)
def test_a_page_that_can_be_used_is_not_left(serve, refresh):
    web = serve({"/": refresh + BOOK_FORM})
    assert (landed(web), web.fetched) == ("/", ["/"])


def test_refreshes_in_a_ring_end(serve):
    with pytest.raises(RefusedError, match="refreshes more than 10"):
        landed(serve({"/": meta("0;url=/a"), "/a": meta("0;url=/")}))


def test_the_refresh_of_a_wall_is_not_followed(serve):
    web = serve({"/": meta("0;url=/pass?token=1") + "<h1>Making sure you're not a bot</h1>"})
    with pytest.raises(BarrierError, match="bot wall"):
        landed(web)
    assert web.fetched == ["/"]
