"""What an `img` element shows, lazy-loaded or not: its address, its size and where it leads.

Where a browser drew it is read from the marks that `Browser.measure` leaves in a page.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from math import hypot

from crawler.addons.images.extract.vocabulary import vocabulary
from crawler.attributes.words import split_words
from crawler.pages.page import Page
from crawler.pages.text import Element

BOX = "data-formscout-box"  # where a browser drew an element

RADIUS = 0.3  # of the page's height, from the image's centre
_FOUR_NUMBERS = re.compile(r"(-?\d{1,9}) (-?\d{1,9}) (\d{1,9}) (\d{1,9})")
MAX_URL = 2048
DEPTH = 8  # ancestors that can still be about one image

_LAZY = re.compile(
    r"data-(?:[\w-]*src(?!set)[\w-]*|original|lazy|lazyload|echo|url|im(?:g|age)(?:-?url)?)"
)
_LOOKS_LIKE_ADDRESS = re.compile(r"[^\s{\[<]*[/.][^{<]*")
_CANDIDATE = re.compile(r"([^\s,]\S*?)(?:,+(?:\s|$)|\s+(?:(\d{1,5}(?:\.\d+)?)[wx])?[^,]*|$)")
_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)(?:$|[?&])", re.IGNORECASE)
_PIXELS = re.compile(r"\s*(\d{1,5})(?:\.\d+)?(?:px)?\s*")
_SIZE_IN_NAME = re.compile(r"[-_/](\d{2,4})x(\d{2,4})(?=[./])")


@dataclass(frozen=True)
class Box:
    x: int
    y: int
    width: int
    height: int

    @property
    def is_drawn(self) -> bool:
        return self.width > 0 and self.height > 0

    @property
    def centre(self) -> "Box":
        return Box(self.x + self.width // 2, self.y + self.height // 2, 0, 0)

    def gap_to(self, other: "Box") -> float:
        across = max(0, other.x - self.x - self.width, self.x - other.x - other.width)
        down = max(0, other.y - self.y - self.height, self.y - other.y - other.height)
        return hypot(across, down)


def box_of(element: Element) -> Box | None:
    """None if the page was not measured, or if the element is an image that did not load."""
    found = _FOUR_NUMBERS.fullmatch(element.get(BOX, ""))
    return Box(*map(int, found.groups())) if found else None


@dataclass(frozen=True, eq=False)
class Picture:
    index: int
    element: Element
    ancestors: tuple[Element, ...]  # the nearest first
    url: str
    width: int | None
    height: int | None
    box: Box | None
    link: Element | None
    target: str  # where the link leads, unless that is to a larger copy


def read_picture(index: int, img: Element, page: Page) -> Picture | None:
    """None for an image that has no web address."""
    ancestors = tuple(islice(img.iterancestors(), 3 * DEPTH))
    stated = (each.strip() for each in _addresses(img, ancestors[:DEPTH]))
    urls = (page.resolve(each) for each in stated if 0 < len(each) <= MAX_URL)
    url = next((each for each in urls if each and not _is_placeholder(each)), None)
    if url is None:
        return None
    box = box_of(img)
    shown = page.resolve(img.get("src", "")[:MAX_URL])
    if box and not (box.is_drawn and (shown == url or img.get("srcset") or not _lazy(img))):
        box = None  # a hidden slide, or a placeholder that no script replaced
    width, height = (box.width, box.height) if box else _stated_size(img, url)
    link = next((each for each in ancestors[:DEPTH] if each.tag == "a"), None)
    return Picture(index, img, ancestors, url, width, height, box, link, target_of(link, page))


def target_of(link: Element | None, page: Page) -> str:
    href = "" if link is None else link.get("href", "").strip()[:MAX_URL]
    if not href or href.startswith("#") or _IMAGE_FILE.search(href):
        return ""
    return page.resolve(href) or ""


def path_of(url: str) -> list[str]:
    """The folders of a resolved URL, and then its file name."""
    return url.partition("?")[0].split("/")[3:]


def _addresses(img: Element, ancestors: tuple[Element, ...]) -> Iterator[str]:
    """The likeliest first."""
    yield from _lazy(img)
    yield img.get("src", "")
    yield from _largest(img)
    # libxml2 does not know that `source` is empty, and nests what follows inside it.
    picture = next((each for each in ancestors if each.tag == "picture"), None)
    for source in () if picture is None else islice(picture.iter("source"), DEPTH):
        yield from _largest(source)
    twin = img.getnext()
    if twin is not None and twin.tag == "noscript":
        yield from (each.get("src", "") for each in islice(twin.iter("img"), 1))
    for wrapper in ancestors[:2]:
        yield from filter(_IMAGE_FILE.search, _lazy(wrapper))


def _lazy(element: Element) -> list[str]:
    named = {str(name): str(value) for name, value in element.items() if _LAZY.fullmatch(name)}
    best_first = sorted(named, key=lambda name: (not name.endswith("src"), "large" not in name))
    values = (named[name].strip()[: MAX_URL + 1] for name in best_first)
    return list(filter(_LOOKS_LIKE_ADDRESS.match, values))


def _largest(element: Element) -> Iterator[str]:
    for name, value in element.items():
        if name.endswith("srcset") and not value.startswith("data:"):
            candidates = _CANDIDATE.findall(value[: 4 * MAX_URL])
            if candidates:
                yield max(candidates, key=lambda each: float(each[1] or 1))[0]


def _is_placeholder(url: str) -> bool:
    """`blank.gif` is one; `blank-canvas-in-a-studio.jpg` is not."""
    words = split_words(path_of(url)[-1].rpartition(".")[0])
    is_photograph = url.lower().endswith((".jpg", ".jpeg")) and len(words) > 1
    telling = vocabulary().stand_ins.intersection(words)
    return "placeholder" in telling or bool(telling and len(words) <= 3 and not is_photograph)


def _stated_size(img: Element, url: str) -> tuple[int | None, int | None]:
    rules = (rule.partition(":") for rule in img.get("style", "").lower().split(";"))
    style = {name.strip(): value for name, _, value in rules}
    found = (
        _PIXELS.fullmatch(style.get(side, "")) or _PIXELS.fullmatch(img.get(side, ""))
        for side in ("width", "height")
    )
    width, height = (int(each[1]) if each else None for each in found)
    if _lazy(img) and (width or 0) <= 16 and (height or 0) <= 16 and "icon" not in url:
        width = height = None  # the placeholder's size, or only a ratio
    if width is None and height is None and (named := _SIZE_IN_NAME.search(url)):
        return int(named[1]), int(named[2])
    return width, height
