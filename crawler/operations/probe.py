"""Trying a form with a few queries, to record whether it works."""

from collections.abc import Iterator

from crawler.attributes.topics import builtin_topics
from crawler.catalog.model import Entry
from crawler.catalog.store import Catalog
from crawler.errors import FetchError, RefusedError
from crawler.operations.catalog import get_form, record_probe
from crawler.operations.query import open_session
from crawler.querying.criteria import field_key
from crawler.querying.filling import FilledForm
from crawler.querying.samples import likely_words, main_box, required_criteria
from crawler.querying.session import FormSession
from crawler.records.model import ReplyError
from crawler.settings import Settings

WORDS_TRIED = 4


def probe_form(catalog: Catalog, form_id: int, settings: Settings) -> Entry:
    """The form, with its new `probe`. It raises only if one of our own rules forbids the trial."""
    entry = get_form(catalog, form_id)
    try:
        with open_session(catalog, entry, settings) as session:
            works, detail = _try(session)
    except RefusedError as error:
        if error.kind != "robots":
            raise
        works, detail = False, str(error)
    except (FetchError, ReplyError) as error:
        works, detail = False, str(error)
    record_probe(catalog, entry.id, works, detail)
    return get_form(catalog, entry.id)


def _try(session: FormSession) -> tuple[bool, str]:
    best, tried, said_empty, failure = "", 0, False, ""
    for description, filling in _trials(session):
        tried += 1
        try:
            page = next(session.pages(filling))
        except ReplyError as error:
            failure = failure or str(error)
            continue
        said_empty |= page.says_empty
        if count := len(page.records):
            best = f"{description} gave {count:,} record{'' if count == 1 else 's'}."
            if count > 1:  # and so the paths to them are known
                break
    if best:
        return True, best
    if said_empty:
        return True, f"It answers, but said that it had nothing for each of {tried} queries."
    return False, failure or f"No records were found in its replies to {tried} queries."


def _trials(session: FormSession) -> Iterator[tuple[str, FilledForm]]:
    required = required_criteria(session.reading)
    untouched = session.fill(required)
    reading = session.reading
    words = likely_words([session.page_text])[: WORDS_TRIED - 1]
    topical = (each.vocabulary[:1] for each in builtin_topics() if each.name == reading.topic)
    words += next(topical, likely_words([])[:1])
    if box := main_box(reading):
        for word in words:
            yield f"A search for {word!r}", untouched.typing(field_key(reading.form, box), word)
    yield "The untouched form", untouched
