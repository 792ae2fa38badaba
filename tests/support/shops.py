"""A small shop on loopback whose search really works."""

from urllib.parse import parse_qsl, urlencode

import pytest

from tests.support.replies import TITLES

AUTHOR = "<label>Author <input name=author></label>"
FORMAT = "<label>Format <select name=format><option value=''>Any<option>Hardcover<option>Paperback</select></label>"  # noqa: E501
BOOKS = [
    (title, "Jane Austen", ("Hardcover", "Paperback")[n % 2]) for n, title in enumerate(TITLES)
]
BOOKS += [("Middlemarch", "George Eliot", "Hardcover")]


def search_form(controls=AUTHOR, method="get"):
    return f"<form action=/find method={method}>{controls}<button>Search books</button></form>"


def asked_in(hit):
    return dict(parse_qsl(hit.body.decode() or hit.url.partition("?")[2]))


def results(hit, books=BOOKS, size=4, *, pages=True):
    asked = asked_in(hit)
    start = int(asked.pop("start", 0))
    words = " ".join(asked.get(name, "") for name in ("q", "author", "format")).lower().split()
    found = [
        f"<li><a href=/b/{n}>{book[0]}</a> {', '.join(book[1:])}</li>"
        for n, book in enumerate(books)
        if set(words) <= set(" ".join(book).lower().split())
    ]
    following = urlencode(asked | {"start": start + size})
    pager = f"<a href='/find?{following}'>Next</a>" if pages and found[start + size :] else ""
    return f"<ul>{''.join(found[start : start + size])}</ul>{pager}" if found else "<p>No results."


@pytest.fixture
def shop(serve, shelf):
    """`web, form_id = shop()`: a catalogued shop, with no request yet in `web.hits`."""

    def open_shop(controls=AUTHOR, method="get", pages=()):
        web = serve({"/": search_form(controls, method), "/find": results, **dict(pages)})
        form_id = shelf.add(web.url + "/")
        web.hits.clear()
        return web, form_id

    return open_shop
