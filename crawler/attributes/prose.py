"""A page's running text, for judging its topic."""

from crawler.pages.page import Page
from crawler.pages.text import UNSEEN

# One list of car makes would outweigh a whole page of news.
_PASSED_OVER = UNSEEN | {"option", "textarea", "noscript"}


def prose_of(page: Page, most: int) -> str:
    """The first `most` characters. Unlike `page.text`, it stops there and leaves out options."""
    pieces, size = [], 0
    for element in page.root.iter():
        for piece in (None if element.tag in _PASSED_OVER else element.text, element.tail):
            if piece and (piece := piece.strip()):
                pieces.append(piece)
                size += len(piece)
        if size > most:
            break
    return " ".join(pieces)[:most]
