"""Markup and image files for the tests of images."""

from crawler.addons.images.extract.reader import read_images
from tests.support.forms import page_of
from tests.support.web import Answer

HERON = "A grey heron stalks eels in the estuary"
OTTER = "An otter carries her cub across the weir"
BEFORE = "The walk starts at the harbour, where the trawlers land their catch each morning."
AFTER = "Puffins nest on the northern cliffs from spring until the end of the summer."


def figure(src, caption, attributes=""):
    return f'<figure><img src="{src}" {attributes}><figcaption>{caption}</figcaption></figure>'


def images_of(markup, url="http://birds.test/walks/coast"):
    return read_images(page_of(markup, url))


def drawing(width, height):
    size = f'width="{width}" height="{height}"'
    body = f'<svg xmlns="http://www.w3.org/2000/svg" {size}><rect {size} fill="teal"/></svg>'
    return Answer(body, headers={"Content-Type": "image/svg+xml"})
