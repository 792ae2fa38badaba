"""A search's reply to its records, or to the reason that it has none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from crawler.catalog.result_paths import ResultPaths
from crawler.forms.model import Form
from crawler.pages.page import Page
from crawler.querying.model import ReplyError, ResultPage
from crawler.records import single
from crawler.records.choosing import ListCandidate, best_list
from crawler.records.notices import Notices, read_notices
from crawler.records.outline import NONSENSE, Outline
from crawler.records.paging import learn_paging, next_request
from crawler.records.paths import learn_paths, select
from crawler.records.records import read_records
from crawler.records.tables import labelled_values, without_heading_row


@dataclass(frozen=True)
class Asked:
    """What is known of a reply before it is read. Each part helps, and none is needed."""

    typed: Sequence[str] = ()  # the words that were typed into the form
    sent_to: str = ""  # the address before any redirect
    blank: Outline | None = None  # the reply to a nonsense query
    paths: ResultPaths | None = None  # learned from the form's earlier replies
    number: int = 1  # of the page
    form: Form | None = None  # the one that was submitted


def outline_blank(page: Page) -> Outline:
    return Outline(page, [NONSENSE])


def read_results(page: Page, asked: Asked) -> ResultPage:
    """Raises `ReplyError` if the page has no records and speaks of an error."""
    outline = Outline(page, asked.typed, asked.blank)
    expected = select(page.root, asked.paths.record) if asked.paths else []
    best = best_list(outline, expected)
    if asked.blank is not None and not _is_empty(asked.blank) and (rival := _list_in(asked.blank)):
        unaided = best_list(Outline(page, asked.typed), expected)
        if unaided and _holds_despite(unaided, rival, best, asked):
            outline, best = unaided.group[0].outline, unaided
    inside = {each for block in best.group for each in block.elements()} if best else set()
    notices = read_notices(outline, () if best is None or best.doubtful else inside)
    if best and not _convinces(best, outline, notices):
        best = None
    is_sheet = best is not None and bool(labelled_values(best.group))
    if is_sheet or (asked.number == 1 and _is_the_hit(outline, asked, best, notices)):
        return ResultPage((single.page_as_record(outline),))
    if best is None:
        if notices.error and not notices.empty:
            raise ReplyError(f"The site answered: {notices.error}")
        return ResultPage(says_empty=notices.empty)
    found = read_records(without_heading_row(best.group))
    following = next_request(outline, inside, asked.number, len(found), asked.form)
    paths = learn_paths(found)
    if paths and following and asked.number == 1:
        paths = replace(paths, paging=learn_paging(page.url, following, len(found)))
    return ResultPage(tuple(each.record for each in found), following, paths)


def _holds_despite(
    unaided: ListCandidate, rival: ListCandidate, aided: ListCandidate | None, asked: Asked
) -> bool:
    """Nonsense does not always find nothing: a form may ignore it, or exclude what matches it.

    Then the blank has a `rival` list, and comparing with it would hide real records.
    """
    if unaided.doubtful:
        return False
    texts, rival_texts = ({block.text for block in each.group} for each in (unaided, rival))
    if aided is None or aided.doubtful:
        if not asked.typed:
            return True
    elif aided.group[0].head.getparent() is not unaided.group[0].head.getparent():
        around = set(unaided.group[0].head.iterancestors())
        if not any(around.intersection(block.nodes) for block in aided.group):
            return False
    related = bool(texts & rival_texts) or unaided.mentions >= 0.5 or asked.number > 1
    return related and texts != rival_texts


@lru_cache(maxsize=4)
def _list_in(blank: Outline) -> ListCandidate | None:
    best = best_list(blank)
    return None if best is None or best.doubtful else best


@lru_cache(maxsize=4)
def _is_empty(blank: Outline) -> bool:
    return read_notices(blank).empty


def _convinces(best: ListCandidate, outline: Outline, notices: Notices) -> bool:
    if best.doubtful:
        return best.on_query and not notices.empty and not notices.error
    if notices.empty or notices.error:
        # Such words may be a hidden template's, or speak of one section only.
        listed = len(best.group) > 1 or best.group[0].head in outline.among_results
        sure = outline.blank is not None and len(best.group) > 1 and not _list_in(outline.blank)
        return bool(best.linked) and ((best.mentions >= 0.5 and listed) or sure)
    return True


def _is_most_of_page(best: ListCandidate, outline: Outline) -> bool:
    new = sum(block.size.new for block in best.group)
    return best.linked > 0.5 and new > 0.75 * outline.sizes[outline.page.root].new


def _is_the_hit(
    outline: Outline, asked: Asked, best: ListCandidate | None, notices: Notices
) -> bool:
    if asked.sent_to and single.jumped(outline, asked.sent_to):
        if single.is_named_by_query(outline):
            return True
        if best and (not single.has_heading(outline) or _is_most_of_page(best, outline)):
            return False
        if outline.mentions_query(f"{outline.page.text} {outline.page.url}"):
            return not (notices.empty or notices.error)
    return (
        best is None and not (notices.empty or notices.error) and single.shows_one_record(outline)
    )
