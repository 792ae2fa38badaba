"""The sites that the released catalog was made from, as the `internet` fixture wants them."""

from urllib.parse import parse_qs, urlsplit

from tests.support.web import Answer

BOOKS = {
    "Emma": "Jane Austen",
    "Persuasion": "Jane Austen",
    "Mansfield Park": "Jane Austen",
    "Bleak House": "Charles Dickens",
    "Middlemarch": "George Eliot",
}
BIRDS = {"herons": "2024-05-01", "swifts": "2024-04-02", "wrens": "2024-03-03"}

_BOOK_WORDS = "Rare and used books for sale: novels and paperbacks, by author, title or ISBN."
_WINE_WORDS = "Red wine and white wine from our vineyard, by grape and vintage."


def _page(title, *parts, head=""):
    return f"<!doctype html><title>{title}</title>{head}<main><h1>{title}</h1>{''.join(parts)}"


def _link(url, text):
    return f'<p><a href="{url}">{text}</a></p>'


def _form(action, *labels):
    fields = "".join(f'<label>{label} <input name="{label.lower()}"></label>' for label in labels)
    return f'<form action="{action}">{fields}<button>Search</button></form>'


def _at(host, pages):
    return {f"http://{host}{path}": answer for path, answer in pages.items()}


def _find_books(hit):
    author = parse_qs(urlsplit(hit.url).query).get("author", [""])[0].lower()
    found = [
        f'<li><a href="/book/{n}">{title}</a> by {writer}</li>'
        for n, (title, writer) in enumerate(BOOKS.items())
        if author in writer.lower()
    ]
    return _page("Results", f"<ul>{''.join(found)}</ul>" if found else "<p>No results.</p>")


def bookshop(*, redesigned=True):
    """The redesign moved and changed the main form, and dropped the one for maps."""
    links = _link("/search", "Search books"), _link("/maps", "Search atlases")
    pages = {
        "/": _page("Bookshop", _BOOK_WORDS, *links, _link("/stock", "Search the stock")),
        "/search": _page("Book search", _BOOK_WORDS, _form("/find", "Author", "Title")),
        "/maps": _page("Atlases", _BOOK_WORDS, _form("/atlases", "Publisher", "Subject")),
        "/stock": _page("Stock", _BOOK_WORDS, _form("/stockroom", "ISBN", "Binding")),
        "/find": _find_books,
    }
    if redesigned:
        form = _form("/find", "Author", "Title", "ISBN")
        pages["/search"] = _page("Book search", _BOOK_WORDS, _link("/advanced", "Advanced search"))
        pages["/advanced"] = _page("Advanced book search", _BOOK_WORDS, form)
        del pages["/maps"]
    return _at("books.test", pages)


def wine_merchants():
    """A directory, and two merchants whose fuller form lies three clicks deep."""
    hosts = ("cellar.test", "vintner.test")
    links = (_link(f"http://{host}/", "Wine search") for host in hosts)
    pages = {"http://directory.test/": _page("Wine merchants", _WINE_WORDS, *links)}
    merchant = {
        "/": _page("Wines", _WINE_WORDS, _form("/quick", "Grape"), _link("/list", "Wine list")),
        "/list": _page("Wine list", _WINE_WORDS, _link("/search", "Search wines")),
        "/search": _page("Search wines", _WINE_WORDS, _link("/advanced", "Advanced search")),
        "/advanced": _page("Advanced search", _WINE_WORDS, _form("/find", "Grape", "Vintage")),
    }
    for host in hosts:
        pages |= _at(host, merchant)
    return pages


def bird_blog():
    """Posts with a feed, a picture each, and links in their text."""
    pages, items = {}, ""
    for bird, day in BIRDS.items():
        title = f"Watching {bird}"
        text = (
            f"At dawn the {bird} came down to the estuary, where we sat among the reeds with"
            f" binoculars until the tide had covered the mudflats and the {bird} had flown."
        )
        pages[f"/{bird}/"] = _page(
            title,
            f'<p><time>{day}</time> <span class="author">Editor</span></p>',
            f'<div class="story"><p>{text}</p></div>',
            f'<figure><img src="/{bird}.jpg" width="640" height="480">',
            f"<figcaption>Two {bird} at the café</figcaption></figure>",
            '<p>Before you go, read the <a href="/tides">Estuary Tide Tables</a>.</p>',
        )
        items += (
            f"<item><title>{title}</title><link>/{bird}/</link><author>Editor</author>"
            f"<pubDate>{day}T12:00:00Z</pubDate><description>{text}</description></item>"
        )
    feed = f'<rss version="2.0"><channel><title>Bird notes</title>{items}</channel></rss>'
    pages["/feed.xml"] = Answer(feed, headers={"Content-Type": "application/rss+xml"})
    pages["/"] = _page(
        "Bird notes",
        *(_link(f"/{bird}/", f"Watching {bird}") for bird in BIRDS),
        head='<link rel="alternate" type="application/rss+xml" href="/feed.xml">',
    )
    return _at("birds.test", pages)


def all_sites():
    return bookshop() | wine_merchants() | bird_blog()
