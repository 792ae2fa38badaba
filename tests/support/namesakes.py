"""A small web on which "Bush" is two people, and readers to read it."""

from contextlib import ExitStack

import httpx
import pytest

PASSWORD = "a long enough password"

MENU = """<nav><a href="/">Home</a> <a href="/shop">Gift shop</a></nav>
<footer><a href="/legal">Bush Fans Incorporated</a></footer>"""

_HYPERTEXT = """Vannevar Bush described the memex in 1945, a desk that stores microfilm and joins
its documents by associative trails. Ted Nelson named the idea hypertext, and began Xanadu. Douglas
Engelbart read the essay as a radar technician, and built hyperlinks into his oN-Line System."""
_MUSIC = """Kate Bush wrote Wuthering Heights at eighteen, and the song made the singer famous. Her
album Hounds of Love pairs the piano with the Fairlight synthesizer, and its lyrics tell of a
drowning. David Gilmour paid for the demo, and the music is still sold on vinyl."""


def page(title, *paragraphs):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f"<title>{title}</title>{MENU}<main><h1>{title}</h1>{body}</main>"


def hypertext(title, *paragraphs):
    return page(title, *paragraphs, _HYPERTEXT)


def music(title, *paragraphs):
    return page(title, *paragraphs, _MUSIC)


PAGES = {
    "/hypertext/pioneers": hypertext(
        "Pioneers of hypertext",
        '<a href="/people/vannevar">More on Vannevar Bush and the Memex</a>. Bush was a dean.',
        '<a href="/people/nelson">Ted Nelson</a> dreamt of links. <a href="/2">Next page</a>',
    ),
    "/hypertext/history": hypertext(
        "A history of hypertext", 'Before the web there was <a href="/xanadu">Xanadu</a>.'
    ),
    "/hypertext/essay": hypertext(
        "Machines for thinking",
        "What did Bush foresee? A scholar who builds trails through a library, and hands them on.",
        'Run <code>memex --start</code>, or visit <a href="/museum">the Xanadu museum</a>.',
    ),
    "/music/singers": music(
        "Singers of the eighties",
        '<a href="/people/kate">Kate Bush</a> danced as she sang. Bush toured only once.',
    ),
    "/music/albums": music(
        "Albums to own", 'Start with <a href="/albums/hounds">Hounds of Love</a>, a masterpiece.'
    ),
    "/music/review": music("A voice like no other", "What does Bush sound like? A soprano."),
    "/garden": page(
        "Pruning roses",
        "Cut each rose bush back in February, above an outward bud, with clean secateurs.",
        'Spread <a href="/compost">mushroom compost</a> as a mulch, and watch for aphids.',
    ),
    "/garden/mulch": page(
        "Mulching roses",
        "Mushroom compost is a fine mulch for a rose bush. After pruning with secateurs in "
        "February, look at each bud for aphids.",
    ),
}
SOURCES = ("/hypertext/pioneers", "/hypertext/history", "/music/singers", "/music/albums")


def mined(path, html=None, site="http://bush.test"):
    from crawler.addons.contexts.analysis.content import read_content
    from crawler.addons.contexts.analysis.mining import mine
    from crawler.pages.parse import parse_page

    return mine(read_content(parse_page(site + path, (html or PAGES[path]).encode())))


def share(catalog, *pages):
    """As a crawl does."""
    from crawler.addons.contexts.linkbase import filing

    with catalog.writing() as connection:
        for each in pages:
            filing.file_page(connection, 0, each)
            filing.vouch(connection, 0, each.url)


@pytest.fixture
def bush_web(serve):
    return serve(PAGES)


@pytest.fixture
def join():
    """`join(service, "ada")` gives a client that is signed in as a new reader."""
    from crawler.addons.contexts.reader.accounts import invite_reader

    with ExitStack() as stack:

        def signed_in(service, name):
            options = {"trust_env": False, "verify": False, "follow_redirects": True}
            options["headers"] = {"Referer": f"{service.url}/read"}
            client = stack.enter_context(httpx.Client(base_url=service.url, timeout=120, **options))
            invitation = invite_reader(service.catalog, name).partition("=")[2]
            form = {"invitation": invitation, "password": PASSWORD}
            assert client.post("/read/join", data=form).url.path == "/read"
            return client

        yield signed_in
