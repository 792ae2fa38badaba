"""A page's content images, each with its context and keywords."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from crawler.addons.images.extract.context import find_context
from crawler.addons.images.extract.decoration import is_decoration, is_plainly_decoration
from crawler.addons.images.extract.flow import Flow
from crawler.addons.images.extract.keywords import pick_keywords
from crawler.addons.images.extract.model import Image
from crawler.addons.images.extract.pictures import Picture, read_picture
from crawler.pages.page import Page

MAX_IMAGES = 1000  # `img` elements that are read on one page
_MOST_USES = 3  # an image used for more links or texts than this is an icon
_AROUND = 4


def read_images(page: Page) -> list[Image]:
    """In the page's order."""
    elements = enumerate(islice(page.root.iter("img"), MAX_IMAGES))
    read = (read_picture(index, img, page) for index, img in elements)
    pictures = [each for each in read if each and not is_plainly_decoration(each)]
    if not pictures:
        return []
    flow = Flow(page.root)
    pictures = _without_repeats([each for each in pictures if each.element in flow.spans], flow)
    images = []
    for n, picture in enumerate(pictures):
        others = pictures[max(0, n - _AROUND) : n] + pictures[n + 1 : n + 1 + _AROUND]
        context = find_context(picture, others, flow, page)
        if not is_decoration(picture, context):
            keywords = pick_keywords(context, page.root.get("lang", "en"))
            size = picture.width, picture.height
            images.append(Image(picture.index, picture.url, *size, context, keywords))
    return images


def may_be_indexed(page: Page) -> bool:
    said = (page.robots_header, page.meta.get("robots", ""), page.meta.get("formscout", ""))
    return not (page.noindex or "noimageindex" in ",".join(said).lower())


def _without_repeats(pictures: list[Picture], flow: Flow) -> list[Picture]:
    """Without icons, and without the copies that lazy loaders leave beside an image."""
    uses = defaultdict(set)
    for each in pictures:
        uses[each.url].add(each.target or flow.spans[each.element].start)
    kept: list[Picture] = []
    for each in pictures:
        if len(uses[each.url]) <= _MOST_USES and not (kept and _is_copy(each, kept[-1], flow)):
            kept.append(each)
    return kept


def _is_copy(picture: Picture, last: Picture, flow: Flow) -> bool:
    if flow.spans[picture.element].start != flow.spans[last.element].start:
        return False
    is_fallback, follows_one = (each.ancestors[0].tag == "noscript" for each in (picture, last))
    return picture.url == last.url or (is_fallback and not follows_one)


def best_of_each(images: Iterable[Image]) -> list[Image]:
    """An image that a page shows twice, once: where it is described best."""
    best: dict[str, Image] = {}
    for image in images:
        best[image.url] = max(best.get(image.url, image), image, key=lambda e: e.context.merit)
    return list(best.values())
