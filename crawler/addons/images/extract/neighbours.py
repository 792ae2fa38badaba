"""The runs of text around an image, and the role of each."""

import re
from dataclasses import dataclass
from itertools import chain, islice, takewhile

from crawler.addons.images.extract.flow import Flow, Run, roles_of
from crawler.addons.images.extract.layout import RADIUS, Box, box_of
from crawler.addons.images.extract.pictures import DEPTH, Picture, target_of
from crawler.addons.images.extract.vocabulary import vocabulary
from crawler.pages.page import Page

_BEFORE, _AFTER = 12, 16  # runs that are looked at
_LONGEST_ASIDE = 120  # whatever its class says, a longer run is prose
_PRICE_AT_END = re.compile(r"(?:[\s-]{1,3}[$£€][\d,]{1,9}\.\d\d){1,2}$")


@dataclass(frozen=True, eq=False)
class Neighbour:
    text: str
    place: int  # in the page's flow
    level: int  # which of the image's ancestors holds both; 0 is its parent
    follows: bool
    role: str  # caption, title, or nothing
    is_main_heading: bool
    is_set_apart: bool
    is_link: bool
    shares_target: bool  # it leads where the image does
    gap: float | None  # in pixels, if the page was measured

    @property
    def words(self) -> int:
        """Scripts that are written without spaces count by their length."""
        return max(self.text.count(" ") + 1, len(self.text.encode()) // 12)


def neighbours_of(picture: Picture, flow: Flow, page: Page) -> list[Neighbour]:
    """In the page's order, without credits, bylines, dates, prices and buttons."""
    here = flow.spans[picture.element].start
    levels = {ancestor: level for level, ancestor in enumerate(picture.ancestors)}
    whole = box_of(page.root)
    found = []
    for place in range(max(0, here - _BEFORE), min(len(flow.runs), here + _AFTER)):
        run = flow.runs[place]
        level = next((n for each, n in levels.items() if place in flow.spans[each]), len(levels))
        line = chain([run.holder], islice(run.holder.iterancestors(), DEPTH))
        own = list(takewhile(lambda each: each not in levels, line))
        role = _role(run, [roles_of(each) for each in own])
        box = picture.box and box_of(run.holder)
        if role == "aside":
            continue
        if picture.box and box and whole and role != "caption" and _is_far(box, picture.box, whole):
            continue
        found.append(
            Neighbour(
                _PRICE_AT_END.sub("", run.text),
                place,
                level,
                follows=place >= here,
                role=role,
                is_main_heading=any(each.tag == "h1" for each in own),
                is_set_apart=run.is_set_apart,
                is_link=run.link is not None,
                shares_target=bool(picture.target) and target_of(run.link, page) == picture.target,
                gap=picture.box.gap_to(box) if picture.box and box else None,
            )
        )
    return found


def _is_far(text: Box, image: Box, page: Box) -> bool:
    """The reach is at least the image's size: on a short page, WICE's radius is less."""
    reach = max(RADIUS * page.height, image.width, image.height)
    return not text.is_drawn or image.centre.gap_to(text) > reach


def _role(run: Run, claims: list[frozenset[str]]) -> str:
    """The innermost claim wins: a credit inside a caption is a credit."""
    is_short = len(run.text) <= _LONGEST_ASIDE
    if sum(map(str.isalpha, run.text[:40])) < 3 or (
        is_short and vocabulary().aside.search(run.text)
    ):
        return "aside"
    roles = next(filter(None, claims), frozenset())
    describes = roles & {"caption", "summary"} or ("title" in roles and run.text.count(" ") > 2)
    if "aside" in roles and is_short and not describes:
        return "aside"
    if any("caption" in each for each in claims) and not (
        run.link is not None and "title" in roles
    ):
        return "caption"
    return "title" if "title" in roles else ""
