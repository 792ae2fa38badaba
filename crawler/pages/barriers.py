"""Whether a reply is content, or stands in front of it: a bot wall, a sign-in or a notice.

Ordinary pages also load a wall's scripts, hold a login box and warn of maintenance. So a sign
counts only on a page that offers little else.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice
from pathlib import PurePosixPath

from lxml import etree

from crawler.errors import FetchError, RefusedError
from crawler.net.messages import Reply
from crawler.pages.page import Page
from crawler.pages.parse import parse_page
from crawler.pages.text import INLINE, UNSEEN, Element, squeeze
from crawler.resources import word_lists
from crawler.settings import Settings
from crawler.text import clip, fold


class Barrier(StrEnum):
    WALL = "blocked"
    SIGN_IN = "sign-in"
    NOTICE = "notice"


class BarrierError(FetchError):
    """The site answered, but not with what was asked for."""

    def __init__(self, barrier: Barrier, url: str, sign: str) -> None:
        what = {
            Barrier.WALL: "is behind a bot wall, which Formscout does not pass",
            Barrier.SIGN_IN: "asks for a sign-in, and Formscout never signs in",
            Barrier.NOTICE: "shows a notice in place of its content",
        }
        super().__init__(barrier.value, f"{clip(url, 200)} {what[barrier]} ({clip(sign, 120)}).")
        self.barrier = barrier


def _any_of(table: str, key: str, *, folded: bool = True) -> re.Pattern[str]:
    patterns = word_lists("barriers")[table][key]
    # Folding would turn \W into \w.
    plain = (re.sub(r"(?<!\\)\w+", lambda word: fold(word[0]), each) for each in patterns)
    return re.compile("|".join(plain if folded else patterns), re.IGNORECASE | re.DOTALL)


_WALL_SCRIPTS = _any_of("wall", "scripts", folded=False)
_WALL_HEADERS: dict[str, str] = word_lists("barriers")["wall"]["headers"]
_WALL_MARKUP = _any_of("wall", "markup", folded=False)
_WALL_NAMES, _WALL_WORDS = _any_of("wall", "names"), _any_of("wall", "words")
_NOTICE_WORDS, _LATER = _any_of("notice", "words"), _any_of("notice", "later")
_SIGN_IN_WORDS = _any_of("sign_in", "words")
_NOTICE_PATHS, _SIGN_IN_PATHS = _any_of("notice", "paths"), _any_of("sign_in", "paths")
_SETS_COOKIE = re.compile(r"document\.cookie\s*=[^=]")
_RELOADS = re.compile(r"location\.reload\(|location(\.href)?\s*=\s*[\w.]*location")

_FRAME_TAGS = frozenset({"header", "nav", "footer", "aside"})
_FRAME_NAMES = re.compile("header|navbar|navigation|menu|footer|sidebar", re.IGNORECASE)
_TYPED_INTO = frozenset({"", "text", "search", "email", "number", "date"})
_REFUSALS = frozenset({202, 401, 403, 405, 412, 429, 503})

# What a page may have of its own, outside its menus, and still be a barrier.
_MOST_LETTERS = 1500  # a wall explains itself at length
_MOST_LINKS = 8
_MANY_LINKS = 40  # menus included
_MOST_ELEMENTS = 3000
_FEW_LETTERS = 400
_FEW_LINKS = 3


@dataclass
class _Offer:
    """What a small page offers. All but `frame_links` leave out its header, menus and footer."""

    lines: list[str] = field(default_factory=list)  # text outside links and lists of options
    headings: list[str] = field(default_factory=list)
    letters: int = 0
    links: int = 0
    frame_links: int = 0
    boxes: list[Element] = field(default_factory=list)  # to type in or choose from
    passwords: list[Element] = field(default_factory=list)

    @property
    def is_brief(self) -> bool:
        return self.letters <= _FEW_LETTERS and self.links <= _FEW_LINKS

    @property
    def has_no_frame(self) -> bool:
        return self.links + self.frame_links <= _MOST_LINKS

    @property
    def is_dead_end(self) -> bool:
        return self.is_brief and not (self.links or self.frame_links or self.boxes)


def barrier_of(
    reply: Reply, page: Page, typed: Iterable[str] = (), *, quick: bool = False
) -> BarrierError | None:
    """None for content, and for a plain error status. `typed` is what a query asked for.

    `quick` takes a page of many links for content, without asking whether they are only its menus.
    """
    for name, value in _WALL_HEADERS.items():
        if re.search(value, reply.headers.get(name, "").lower()):
            return BarrierError(Barrier.WALL, reply.url, f"{name}: {reply.headers[name]}")
    is_large = quick and next(islice(page.root.iter("a"), _MANY_LINKS, None), None) is not None
    if not is_large and (offer := _read_offer(page, [fold(t) for t in typed if len(t) > 3])):
        for barrier, find_sign in _SIGNS:
            if sign := find_sign(reply, page, offer):
                return BarrierError(barrier, reply.url, sign)
    if reply.status == 401:
        return BarrierError(Barrier.SIGN_IN, reply.url, "status 401")
    return None


def wall_of(reply: Reply, settings: Settings, *, reloads: bool = False) -> BarrierError | None:
    """For a reply that nobody has parsed. `reloads`: its script has tried to load it again."""
    with suppress(RefusedError):  # no wall is that large
        page = parse_page(reply.url, reply.body if reply.is_html else b"", reply.headers, settings)
        if (found := barrier_of(reply, page)) and found.barrier == Barrier.WALL:
            return found
        if reloads and (offer := _read_offer(page)) and offer.has_no_frame and not offer.boxes:
            return BarrierError(Barrier.WALL, reply.url, "its script sets a cookie and reloads")
    return None


def is_brief(page: Page) -> bool:
    """A few words and links, with nothing to fill in."""
    return bool((offer := _read_offer(page)) and offer.is_brief and not offer.boxes)


def is_dead_end(page: Page) -> bool:
    """A few words, with nothing to follow or fill in."""
    return bool((offer := _read_offer(page)) and offer.is_dead_end)


def _wall_sign(reply: Reply, page: Page, offer: _Offer) -> str:
    if not all(_WALL_NAMES.search(_names(box)) for box in offer.boxes):
        return ""
    if offer.boxes:
        return "a CAPTCHA"
    if not offer.has_no_frame:
        return _quote(_WALL_WORDS, offer.lines) if offer.is_brief else ""
    if said := _quote(_WALL_WORDS, [*offer.headings, *offer.lines]):
        return said
    if _WALL_MARKUP.search(markup := etree.tostring(page.root, encoding=str, method="html")):
        return "a challenge"
    if offer.is_dead_end and _SETS_COOKIE.search(markup) and _RELOADS.search(markup):
        return "its script sets a cookie and reloads"
    # An application's empty shell has a script or a mount point of its own beside the wall's.
    parts = [each for each in page.root.iter() if each.get("src") or each.get("id")]
    parts += page.root.iterfind(".//*[@data-sitekey]")
    of_wall = [_is_of_wall(each) for each in parts if each.tag != "img"]
    is_sole = offer.is_dead_end and all(of_wall)
    return "a challenge" if any(of_wall) and (is_sole or reply.status in _REFUSALS) else ""


def _notice_sign(reply: Reply, page: Page, offer: _Offer) -> str:
    if offer.boxes or not (offer.is_brief or (offer.has_no_frame and offer.links <= _FEW_LINKS)):
        return ""
    now = [line for line in (*offer.headings, *offer.lines) if not _LATER.search(fold(line))]
    if said := _quote(_NOTICE_WORDS, now):
        return said
    name = PurePosixPath(_path(page)).stem
    if offer.is_brief and offer.has_no_frame and _NOTICE_PATHS.fullmatch(name):
        return f"its address says {name}"
    return "it says when to come back" if "retry-after" in reply.headers else ""


def _sign_in_sign(_: Reply, page: Page, offer: _Offer) -> str:
    if len(offer.boxes) > 2:
        return ""
    steps = (PurePosixPath(step).stem for step in _path(page).split("/"))
    at_sign_in = any(map(_SIGN_IN_PATHS.fullmatch, steps))
    said = _quote(_SIGN_IN_WORDS, offer.headings[:3])
    if not offer.passwords:  # single sign-on asks for the name first, or only offers a button
        return said if at_sign_in else ""
    form = next(offer.passwords[0].iterancestors("form"), page.root)
    if not all(form in box.iterancestors() for box in offer.boxes):
        return ""
    is_sole = offer.is_brief and sum(map(len, offer.lines)) < _FEW_LETTERS / 4
    return "a password field" if said or at_sign_in or (is_sole and offer.has_no_frame) else ""


_SIGNS = (
    (Barrier.WALL, _wall_sign),
    (Barrier.NOTICE, _notice_sign),
    (Barrier.SIGN_IN, _sign_in_sign),
)


def _read_offer(page: Page, typed: Iterable[str] = ()) -> _Offer | None:
    """None for a page that has too much to be a barrier, which takes only its start to see."""
    offer, pieces = _Offer(headings=[page.title]), list[str]()
    walk = etree.iterwalk(page.root, events=("start", "end"))
    for seen, (event, element) in enumerate(walk):
        tag = element.tag
        text = "" if tag in INLINE else "\n"
        if event == "end":
            text += _run_on(element.tail, offer)
        elif _takes_whole(element, offer):
            walk.skip_subtree()
        else:
            text += _run_on(element.text, offer)
        pieces.append(text)
        if offer.letters > _MOST_LETTERS or offer.links > _MOST_LINKS or seen > _MOST_ELEMENTS:
            return None

    def not_echoed(lines: Iterable[str]) -> Iterator[str]:
        return (line for line in lines if line and not any(t in fold(line) for t in typed))

    offer.lines = list(not_echoed(map(squeeze, "".join(pieces).split("\n"))))
    offer.headings = list(not_echoed(offer.headings))
    return offer


def _run_on(text: str | None, offer: _Offer) -> str:
    offer.letters += len(text.strip()) if text else 0
    return text.replace("\n", " ") if text else ""


def _takes_whole(element: Element, offer: _Offer) -> bool:
    """Note the element in `offer`. True if what it holds is not the page's own text."""
    tag = element.tag
    if tag in ("a", "area"):
        offer.links += "href" in element.attrib
        return True
    if tag == "input":
        kind = element.get("type", "text").lower()
        if kind == "password":
            offer.passwords.append(element)
        elif kind in _TYPED_INTO:
            offer.boxes.append(element)
    elif tag in ("select", "textarea"):
        offer.boxes.append(element)
        return True
    elif tag in ("h1", "h2"):
        offer.headings.append(squeeze("".join(islice(element.itertext(), 20))))
    elif tag in _FRAME_TAGS or (tag in ("div", "ul") and _is_frame(element)):
        offer.frame_links += sum(1 for _ in islice(element.iter("a"), _MOST_LINKS + 1))
        return True
    return tag in UNSEEN


def _is_frame(element: Element) -> bool:
    """Only by a name that stands alone: `has-sidebar` is the wrapper of a whole page."""
    names = f"{element.get('id', '')} {element.get('class', '')}".split()
    return any(map(_FRAME_NAMES.fullmatch, names))


def _is_of_wall(element: Element) -> bool:
    names = _names(element)
    return bool(_WALL_SCRIPTS.search(names) or _WALL_NAMES.search(names))


def _names(element: Element) -> str:
    return " ".join(element.get(key, "")[:300] for key in ("id", "class", "name", "src"))


def _quote(words: re.Pattern[str], lines: Iterable[str]) -> str:
    return next((f'"{clip(line, 110)}"' for line in lines if words.search(fold(line))), "")


def _path(page: Page) -> str:
    return page.url.split("/", 3)[3].partition("?")[0]
