"""A page of results in, its records or the reason that it has none out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from crawler.attributes.topics import Topic
from crawler.forms.model import Form
from crawler.pages.page import Page
from crawler.records import single
from crawler.records.choosing import ListCandidate, best_list
from crawler.records.extraction import read_records
from crawler.records.model import ReplyError, ResultPage, ResultPaths
from crawler.records.notices import Notices, read_notices
from crawler.records.outline import Outline
from crawler.records.paging import learn_paging, next_request
from crawler.records.paths import learn_paths, select
from crawler.records.tables import labelled_values, without_heading_row


@dataclass(frozen=True)
class ReplyContext:
    """What is known of a reply before it is read. Each part helps, and none is needed."""

    typed: Sequence[str] = ()  # the words that were typed into the form
    sent_to: str = ""  # the address before any redirect
    baseline_page: Outline | None = None  # the reply to a nonsense query
    paths: ResultPaths | None = None  # learned from the form's earlier replies
    number: int = 1  # of the page
    form: Form | None = None  # the one that was submitted
    asked: Mapping[str, str] = field(default_factory=dict)  # the criteria, by attribute name
    topic: Topic | None = None  # the form's; a field takes the name of its attribute


def read_results(page: Page, context: ReplyContext) -> ResultPage:
    """Raises `ReplyError` if the page has no records and speaks of an error."""
    outline = Outline(page, context.typed, context.baseline_page)
    expected = select(page.root, context.paths.record) if context.paths else []
    best = best_list(outline, expected)
    if (
        context.baseline_page is not None
        and not _is_empty(context.baseline_page)
        and (rival := _list_in(context.baseline_page))
    ):
        without = best_list(Outline(page, context.typed), expected)
        if without and _baseline_hides(without, rival, best, context):
            outline, best = without.group[0].outline, without
    inside = {each for block in best.group for each in block.elements()} if best else set()
    notices = read_notices(outline, () if best is None or best.doubtful else inside)
    if best and not _is_result_list(best, outline, notices):
        best = None
    is_sheet = best is not None and bool(labelled_values(best.group))
    if is_sheet or (context.number == 1 and _is_single_hit(outline, context, best, notices)):
        return ResultPage((single.page_as_record(outline),))
    if best is None:
        if notices.error and not notices.empty:
            raise ReplyError(f"The site answered: {notices.error}")
        return ResultPage(says_empty=notices.empty)
    found = read_records(without_heading_row(best.group))
    following = next_request(outline, inside, context.number, len(found), context.form)
    paths = learn_paths(found)
    if paths and following and context.number == 1:
        paths = replace(paths, paging=learn_paging(page.url, following, len(found)))
    return ResultPage(tuple(each.record for each in found), following, paths)


def _baseline_hides(
    without: ListCandidate,
    rival: ListCandidate,
    compared: ListCandidate | None,
    context: ReplyContext,
) -> bool:
    """Whether to prefer the list found `without` the baseline page to the one `compared` with it.

    A form may ignore the nonsense word, or exclude what matches it. The baseline page then has a
    `rival` list of real records, and comparing with it would hide them.
    """
    if without.doubtful:
        return False
    texts, rival_texts = ({block.text for block in each.group} for each in (without, rival))
    if compared is None or compared.doubtful:
        if not context.typed:
            return True
    elif compared.group[0].head.getparent() is not without.group[0].head.getparent():
        around = set(without.group[0].head.iterancestors())
        if not any(around.intersection(block.nodes) for block in compared.group):
            return False
    related = bool(texts & rival_texts) or without.mentions >= 0.5 or context.number > 1
    return related and texts != rival_texts


@lru_cache(maxsize=4)
def _list_in(baseline_page: Outline) -> ListCandidate | None:
    best = best_list(baseline_page)
    return None if best is None or best.doubtful else best


@lru_cache(maxsize=4)
def _is_empty(baseline_page: Outline) -> bool:
    return read_notices(baseline_page).empty


def _is_result_list(best: ListCandidate, outline: Outline, notices: Notices) -> bool:
    if best.doubtful:
        return best.on_query and not notices.empty and not notices.error
    if notices.empty or notices.error:
        # Such words may be a hidden template's, or speak of one section only.
        listed = len(best.group) > 1 or best.group[0].head in outline.among_results
        sure = (
            outline.baseline_page is not None
            and len(best.group) > 1
            and not _list_in(outline.baseline_page)
        )
        return bool(best.linked) and ((best.mentions >= 0.5 and listed) or sure)
    return True


def _is_most_of_page(best: ListCandidate, outline: Outline) -> bool:
    new = sum(block.size.new for block in best.group)
    return best.linked > 0.5 and new > 0.75 * outline.sizes[outline.page.root].new


def _is_single_hit(
    outline: Outline, context: ReplyContext, best: ListCandidate | None, notices: Notices
) -> bool:
    if context.sent_to and single.was_redirected(outline, context.sent_to):
        if single.is_named_by_query(outline):
            return True
        if best and (not single.has_heading(outline) or _is_most_of_page(best, outline)):
            return False
        if outline.mentions_query(f"{outline.page.text} {outline.page.url}"):
            return not (notices.empty or notices.error)
    return (
        best is None and not (notices.empty or notices.error) and single.shows_one_record(outline)
    )
