"""A search's reply to its records, or to the reason that it has none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from crawler.catalog.result_paths import ResultPaths
from crawler.pages.page import Page
from crawler.querying.model import ReplyError, ResultPage
from crawler.querying.results import single
from crawler.querying.results.choosing import Candidate, best_list
from crawler.querying.results.notices import Notices, read_notices
from crawler.querying.results.outline import NONSENSE, Outline
from crawler.querying.results.paging import learn_paging, next_request
from crawler.querying.results.paths import learn_paths, select
from crawler.querying.results.records import read_records
from crawler.querying.results.tables import labelled_values, without_heading_row


@dataclass(frozen=True)
class Asked:
    """What is known of a reply before it is read. Each part helps, and none is needed."""

    typed: Sequence[str] = ()  # the words that were typed into the form
    sent_to: str = ""  # the address before any redirect
    blank: Outline | None = None  # the reply to a nonsense query
    paths: ResultPaths | None = None  # learned from the form's earlier replies
    number: int = 1  # of the page


def outline_blank(page: Page) -> Outline:
    return Outline(page, [NONSENSE])


def read_results(page: Page, asked: Asked) -> ResultPage:
    """Raises `ReplyError` if the page has no records and speaks of an error."""
    outline = Outline(page, asked.typed, asked.blank)
    expected = select(page.root, asked.paths.record) if asked.paths else []
    best = best_list(outline, expected)
    if asked.blank is not None and (best is None or best.doubtful):
        unaided = Outline(page, asked.typed)
        if other := _despite_blank(unaided, asked.blank, best_list(unaided, expected)):
            outline, best = unaided, other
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
    following, paths = next_request(outline, inside, asked.number, len(found)), learn_paths(found)
    if paths and following and asked.number == 1:
        paths = replace(paths, paging=learn_paging(page.url, following, len(found)))
    return ResultPage(tuple(each.record for each in found), following, paths)


def _despite_blank(outline: Outline, blank: Outline, best: Candidate | None) -> Candidate | None:
    """Nonsense does not always find nothing: a form may ignore it, or exclude what matches it."""
    if best is None or best.doubtful or read_notices(blank).empty:
        return None
    if (rival := _list_in(blank)) is None:
        return None
    same = [block.text for block in rival.group] == [block.text for block in best.group]
    shared = {block.text for block in rival.group} & {block.text for block in best.group}
    if outline.typed and (same or not (shared or best.mentions >= 0.5)):
        return None
    return best


def _list_in(blank: Outline) -> Candidate | None:
    best = best_list(blank)
    return None if best is None or best.doubtful else best


def _convinces(best: Candidate, outline: Outline, notices: Notices) -> bool:
    on_query = best.mentions >= 0.5
    if best.doubtful:
        return best.on_query and not notices.empty and not notices.error
    if notices.empty or notices.error:
        # Such words may be a hidden template's, or speak of one section only.
        listed = len(best.group) > 1 or best.group[0].head in outline.among_results
        sure = outline.blank is not None and len(best.group) > 1 and not _list_in(outline.blank)
        return bool(best.linked) and ((on_query and listed) or sure)
    return True


def _is_most_of_page(best: Candidate, outline: Outline) -> bool:
    new = sum(block.size.new for block in best.group)
    return best.linked > 0.5 and new > 0.75 * outline.sizes[outline.page.root].new


def _is_the_hit(outline: Outline, asked: Asked, best: Candidate | None, notices: Notices) -> bool:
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
