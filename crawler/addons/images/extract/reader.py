"""A page's content images, each with its context and keywords.

Logos, icons, avatars, advertisements and trackers are decoration, and are left out.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from urllib.parse import unquote

from crawler.addons.images.extract.context import find_context
from crawler.addons.images.extract.flow import Flow
from crawler.addons.images.extract.keywords import pick_keywords
from crawler.addons.images.extract.model import Image, ImageContext
from crawler.addons.images.extract.pictures import Picture, path_of, read_picture
from crawler.addons.images.extract.vocabulary import names_of, vocabulary
from crawler.attributes.words import split_identifier, split_words
from crawler.net.urls import site_of
from crawler.pages.page import Page

MAX_IMAGES = 1000  # `img` elements that are read on one page
_MOST_USES = 3  # an image used for more links or texts than this is an icon
_AROUND = 4
_SMALLEST_SIDE = 50
_SMALLEST_LONG_SIDE = 76
_LARGE = 300
_BANNER = 5  # times as wide as high
_AD_SIZES = frozenset({(300, 250), (336, 280), (160, 600), (300, 600), (970, 250), (125, 125)})
_FEW_WORDS = 4
_HEADLINE_WORDS = 5
_GRAPHICS = (".svg", ".gif", ".ico")
_WRAPPERS = 3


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


def is_plainly_decoration(picture: Picture) -> bool:
    """By signs that need no context: its size, its host, and its or its wrappers' classes."""
    words = vocabulary()
    if _is_small(picture) or not words.trackers.isdisjoint(site_of(picture.url).split(".")[:-1]):
        return True
    if _in_figure(picture) and _is_large(picture):
        return False
    wrappers = (each for each in picture.ancestors[:_WRAPPERS] if each.tag not in ("body", "html"))
    named = (names_of(each) for each in wrappers if each.tag not in ("article", "main"))
    return not words.marks.isdisjoint(names_of(picture.element)) or any(
        not words.decorated.isdisjoint(names) for names in named
    )


def is_decoration(picture: Picture, context: ImageContext) -> bool:
    """By weaker signs, most of which a caption or a headline overrules."""
    said = f"{context.alt} {context.caption} {context.link_text}"
    if picture.link is not None and vocabulary().pitch.search(said):
        return True
    if picture.link is not None and "sponsored" in picture.link.get("rel", ""):
        return True
    named = _is_named_decoration(picture, context.alt)
    described = max(len(split_words(each)) for each in (context.caption, context.link_text))
    if described >= _HEADLINE_WORDS and (_is_large(picture) or not named or _in_figure(picture)):
        return _leads_home(picture) and not context.caption
    is_graphic = path_of(picture.url)[-1].lower().endswith(_GRAPHICS)
    return (
        named
        or _leads_home(picture)
        or (bool(picture.target) and path_of(picture.target)[0] in vocabulary().profile_folders)
        or _in_the_frame(picture)
        or ((picture.width, picture.height) in _AD_SIZES and bool(picture.target))
        or (is_graphic and not _is_large(picture) and len(context.alt.split()) <= _FEW_WORDS)
        or not (context.parts or _is_large(picture))
    )


def _is_small(picture: Picture) -> bool:
    sides = [side for side in (picture.width, picture.height) if side is not None]
    if len(sides) == 2 and not any(sides):
        return picture.element.get("srcset") is None  # some frameworks state 0 and size by CSS
    if len(sides) == 2 and (max(sides) < _SMALLEST_LONG_SIDE or max(sides) > _BANNER * min(sides)):
        return True
    return any(side < _SMALLEST_SIDE for side in sides)


def _is_large(picture: Picture) -> bool:
    return max(picture.width or 0, picture.height or 0) >= _LARGE


def _is_named_decoration(picture: Picture, alt: str) -> bool:
    """Only a short file name or alt text counts: a long one may just mention a logo."""
    words = vocabulary()
    *folders, file = path_of(unquote(picture.url))
    names = (split_identifier(file.rpartition(".")[0] or file), split_words(alt))
    return (
        any(len(name) <= _FEW_WORDS + 1 and not words.decoration.isdisjoint(name) for name in names)
        or not words.decoration.isdisjoint(each.lower() for each in folders if len(each) > 2)
        or (not words.design_folders.isdisjoint(folders) and not _is_large(picture))
    )


def _leads_home(picture: Picture) -> bool:
    return picture.target.count("/") == 3 and picture.target.endswith("/")


def _in_figure(picture: Picture) -> bool:
    return any(each.tag == "figure" for each in picture.ancestors[: 2 * _WRAPPERS])


def _in_the_frame(picture: Picture) -> bool:
    """In the site's header, menus or footer, not in an article's."""
    framed = False
    for each in picture.ancestors:
        if each.tag in ("article", "main"):
            return False
        framed = framed or each.tag in ("nav", "footer") or each.get("id") in ("footer", "nav")
        if each.tag == "header" or each.get("id") == "header":
            framed = framed or not (_is_large(picture) or _in_figure(picture))
    return framed
