"""Markup for the small sites that crawl tests serve."""

BOOK_WORDS = (
    "Rare and used books for sale: novels, first editions, paperbacks and hardcovers."
    " Browse our bookshop by author, title or publisher, or look a book up by its ISBN."
)
GARDEN_WORDS = (
    "Lawn care, hedge trimming and patio cleaning all year round. Our gardeners prune roses,"
    " lay turf, mend fences and clear leaves from gutters, borders, ponds and gravel paths. "
) * 4

SEARCH_BOX = """<form action="/results" role="search">
  <input type="search" name="q" placeholder="Search"><button>Search</button></form>"""
LOGIN = """<form action="/session" method="post"><label>User <input name="user"></label>
  <label>Password <input type="password" name="password"></label><button>Log in</button></form>"""


def search_form(*labels, action="/find"):
    fields = "".join(f'<label>{label} <input name="{label.lower()}"></label>' for label in labels)
    return f'<form action="{action}">{fields}<button>Search</button></form>'


BOOK_FORM = search_form("Author", "Title", "ISBN")


def page(title, *parts, head=""):
    body = "".join(parts)
    return f"<!doctype html><head><title>{title}</title>{head}</head><h1>{title}</h1>{body}"


def link(url, text=None, rel=""):
    return f'<p><a href="{url}" rel="{rel}">{text or url}</a></p>'


def bookshop(*more):
    """A home page with a search box, and a fuller form two clicks away."""
    return {
        "/": page("Bookshop", BOOK_WORDS, SEARCH_BOX, link("/shelves", "Our books"), *more),
        "/shelves": page("Shelves", SEARCH_BOX, link("/advanced", "Advanced search"), link("/me")),
        "/advanced": page("Advanced book search", SEARCH_BOX, BOOK_FORM),
        "/me": page("Your account", LOGIN),
    }


def at(host, pages):
    """The same pages, as the `internet` fixture wants them."""
    return {f"http://{host}{path}": answer for path, answer in pages.items()}


def chain(length, forms_at=()):
    """Pages that each link to the next two, some with a form of their own."""

    def one(n):
        form = search_form("Author", f"Shelf{chr(97 + n % 26)}", action=f"/find/{chr(97 + n % 26)}")
        links = (link(f"/{_word(k)}", _word(k)) for k in (n + 1, n + 2) if k < length)
        return page(f"Books {_word(n)}", BOOK_WORDS, *links, form if n in forms_at else "")

    return {"/": one(0)} | {f"/{_word(n)}": one(n) for n in range(1, length)}


def _word(number):
    return "p" + "".join(chr(ord("a") + int(digit)) for digit in str(number))
