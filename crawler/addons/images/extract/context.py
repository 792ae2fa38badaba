"""The text that describes an image: web image context extraction (WICE)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, takewhile

from crawler.addons.images.extract import pictures
from crawler.addons.images.extract.flow import LONGEST_RUN, Flow, Run, roles_of
from crawler.addons.images.extract.model import ImageContext
from crawler.addons.images.extract.vocabulary import vocabulary
from crawler.attributes.words import split_words, stems
from crawler.pages.page import Page
from crawler.pages.text import squeeze

_BEFORE, _AFTER = 12, 16  # runs that are looked at
_LONGEST_ASIDE = 120  # whatever its class says, a longer run is prose
_PRICE_AT_END = re.compile(r"(?:[\s-]{1,3}[$£€][\d,]{1,9}\.\d\d){1,2}$")
_SENTENCE = 6  # words; fewer make a label
_CAPTION_WORDS = 60  # of text that only its place or its italics make a caption
_NEARBY_WORDS = 55
_CARD_RUNS = 16
_CLEARLY_NEARER = 20  # pixels

_SENTENCE_END = re.compile(r"(?<=[a-z)\"”][.!?])\s+(?=[A-Z“\"])|(?<=[。！？])")
_TAG = re.compile(r"</?[a-z][^<>]*>")
_FILE_NAME = re.compile(
    r"\S+\.(?:jpe?g|png|gif|webp)|(?:img|dsc|image|photo)?[\W\d_]*", re.IGNORECASE
)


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


def neighbours_of(picture: pictures.Picture, flow: Flow, page: Page) -> list[Neighbour]:
    """In the page's order, without credits, bylines, dates, prices and buttons."""
    here = flow.spans[picture.element].start
    levels = {ancestor: level for level, ancestor in enumerate(picture.ancestors)}
    whole = pictures.box_of(page.root)
    found = []
    for place in range(max(0, here - _BEFORE), min(len(flow.runs), here + _AFTER)):
        run = flow.runs[place]
        level = next((n for each, n in levels.items() if place in flow.spans[each]), len(levels))
        line = chain([run.holder], islice(run.holder.iterancestors(), pictures.DEPTH))
        own = list(takewhile(lambda each: each not in levels, line))
        role = _role(run, [roles_of(each) for each in own])
        box = picture.box and pictures.box_of(run.holder)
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
                shares_target=bool(picture.target)
                and pictures.target_of(run.link, page) == picture.target,
                gap=picture.box.gap_to(box) if picture.box and box else None,
            )
        )
    return found


def _is_far(text: pictures.Box, image: pictures.Box, page: pictures.Box) -> bool:
    """The reach is at least the image's size: on a short page, WICE's radius is less."""
    reach = max(pictures.RADIUS * page.height, image.width, image.height)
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


def find_context(
    picture: pictures.Picture, others: Sequence[pictures.Picture], flow: Flow, page: Page
) -> ImageContext:
    """`others` are the content images just before and after it, whose text it must not take."""
    near = neighbours_of(picture, flow, page)
    between = _unclaimed(near, picture, others, flow)
    alone = _levels_alone(picture, others, flow)
    context = ImageContext(alt=_own_words(picture))
    caption = _caption(between, alone) or _tidy(picture.element.get("data-caption", ""))
    card = _card(near, alone, is_linked=bool(picture.target))
    if card and not caption and card[0].is_main_heading and not card[0].is_link:
        return replace(context, nearby=card[0].text)
    if card and (not caption or card[0].shares_target):
        summary = caption or " ".join(_opening(each.text) for each in card[1:])
        return replace(context, link_text=card[0].text, nearby=summary)
    if caption := caption or _unmarked_caption(between, alone):
        return replace(context, caption=caption)
    if picture.link is not None and picture.target and (tip := picture.link.get("title")):
        return replace(context, link_text=_tidy(tip))
    return replace(context, nearby=_nearby(picture, context.alt, between))


def _own_words(picture: pictures.Picture) -> str:
    alt, title = (_tidy(picture.element.get(name, "")) for name in ("alt", "title"))
    said = ImageContext(alt, title).parts
    return " ".join(each for each in said if not _FILE_NAME.fullmatch(each))


def _tidy(attribute: str) -> str:
    return squeeze(_TAG.sub("", attribute[:LONGEST_RUN]))


def _unclaimed(
    near: list[Neighbour], picture: pictures.Picture, others: Sequence[pictures.Picture], flow: Flow
) -> list[Neighbour]:
    """The neighbours that are neither past another image nor inside its container."""
    here = flow.spans[picture.element].start
    places = [flow.spans[other.element].start for other in others]
    start = max((place for place in places if place < here), default=0)
    stop = min((place for place in places if place > here), default=len(flow.runs))
    boxes = {box for other in others for box in other.ancestors[: pictures.DEPTH]} - set(
        picture.ancestors
    )
    for span in filter(None, (flow.spans[box] for box in boxes)):
        if span.start >= here:
            stop = min(stop, span.start)
        else:
            start = max(start, span.stop)
    return [each for each in near if start <= each.place < stop]


def _levels_alone(picture: pictures.Picture, others: Sequence[pictures.Picture], flow: Flow) -> int:
    """How many of its ancestors are small, and hold no image with text of its own."""
    here = flow.spans[picture.element].start
    shared = {
        ancestor
        for other in others
        if other.target != picture.target
        or not (other.target or flow.spans[other.element].start == here)
        for ancestor in other.ancestors
    }
    own = takewhile(
        lambda each: each not in shared and len(flow.spans[each]) <= 2 * _CARD_RUNS,
        picture.ancestors[: pictures.DEPTH + 4],
    )
    return sum(each.tag not in ("body", "html") for each in own)


def _caption(between: list[Neighbour], alone: int) -> str:
    """Text marked as a caption, directly after the image or in a container with it alone."""
    after = [each for each in between if each.follows]
    closest = min((each.level for each in between), default=0)
    boxed = [each for each in between if each.level == closest < alone]
    marked = [each for each in boxed if each.role == "caption"] or list(
        takewhile(lambda each: each.role == "caption" and each.level <= alone + 1, after)
    )
    return " ".join(dict.fromkeys(each.text for each in marked))[:LONGEST_RUN]


def _unmarked_caption(between: list[Neighbour], alone: int) -> str:
    """The only text in the image's box, or a line in italics below it."""
    first = next((each for each in between if each.follows), None)
    if first is None or first.words > _CAPTION_WORDS or first.is_main_heading:
        return ""
    boxed = first.level < alone and sum(each.level <= first.level for each in between) == 1
    return first.text if boxed or first.is_set_apart else ""


def _card(near: list[Neighbour], alone: int, *, is_linked: bool) -> list[Neighbour]:
    """A teaser's or a product's headline, and then its summary if it has one."""
    inside = [each for each in near if each.level < alone]
    same = [each for each in near if each.shares_target and each.level <= alone + 1]
    same = [each for each in same if each.level < alone] or same
    titles = [each for each in inside if each.role == "title" and (each.is_link or not is_linked)]
    if not (same or titles):
        titles = [each for each in inside if each.role == "title" or (is_linked and each.is_link)]
    if not (same or titles):
        return []
    headline = max(same or titles, key=_headline_merit)
    rest = (each for each in inside if each.place > headline.place or each in same)
    sentences = (
        each
        for each in rest
        if each.words >= _SENTENCE
        and each.text != headline.text
        and each.level <= headline.level + 1
        and (each.shares_target or not _is_a_headline(each))
    )
    summary = None if headline.is_main_heading else next(sentences, None)
    if not same and sum(each.words > 2 * _SENTENCE for each in inside) > 2:
        return []  # an article
    return [headline, summary] if summary else [headline]


def _is_a_headline(each: Neighbour) -> bool:
    return each.role == "title" or (each.is_link and each.words <= 3 * _SENTENCE)


def _headline_merit(each: Neighbour) -> tuple[bool, bool, int, int]:
    return each.role == "title", each.words > 1, -each.level * (not each.shares_target), -each.place


def _nearby(picture: pictures.Picture, alt: str, between: list[Neighbour]) -> str:
    """For an image in running text: the paragraph that introduces it, or else the one after."""
    heading = next((each for each in between if each.is_main_heading), None)
    prose = [each for each in between if each.words >= _SENTENCE and not each.is_link]
    closest = min((each.level for each in prose), default=0)
    tops_the_page = heading is not None and heading.follows and heading.level <= closest
    if heading and (not prose or heading.level < closest or tops_the_page):
        return heading.text
    level = [each for each in prose if each.level == closest]  # WICE's "same level"
    before = next((each for each in reversed(level) if not each.follows), None)
    after = next((each for each in level if each.follows), None)
    if before and (
        not after or _leads_in(before, after, f"{alt} {pictures.path_of(picture.url)[-1]}")
    ):
        return _opening(before.text)
    if after is None:
        return ""
    titles = (e for e in between if e.follows and e.place < after.place and e.role == "title")
    return " ".join([*(each.text for each in titles), _opening(after.text)][-2:])


def _leads_in(before: Neighbour, after: Neighbour, hints: str) -> bool:
    nearer_by = 0 if before.gap is None or after.gap is None else after.gap - before.gap
    if abs(nearer_by) > _CLEARLY_NEARER:
        return nearer_by > 0
    if before.text.endswith(":"):
        return True
    telling = set(stems(hints)) - vocabulary().stop
    said_before, said_after = (len(telling.intersection(stems(e.text))) for e in (before, after))
    return said_before > said_after + 1


def _opening(paragraph: str) -> str:
    """Its first sentences."""
    kept: list[str] = []
    words = 0
    for sentence in _SENTENCE_END.split(paragraph):
        words += len(split_words(sentence))
        if kept and words > _NEARBY_WORDS:
            break
        kept.append(sentence)
    return " ".join(kept)
