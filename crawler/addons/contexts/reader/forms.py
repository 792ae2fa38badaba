"""The search forms to offer a reader, and the addresses that ask them about a phrase."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from crawler.addons.contexts.analysis.clustering import Group
from crawler.addons.contexts.analysis.subjects import fitting_topics
from crawler.addons.contexts.linkbase.forms import fitting_forms
from crawler.attributes.model import KEYWORDS
from crawler.catalog.model import Entry
from crawler.catalog.store import Catalog
from crawler.errors import FormscoutError
from crawler.operations.saved_topics import all_topics
from crawler.querying.buttons import search_request
from crawler.querying.filling import fill
from crawler.querying.safety import check_search

_WAYS_TO_ASK = 3


@dataclass(frozen=True)
class FormOffer:
    entry: Entry
    searches: dict[str, str]  # an attribute, and the URL that asks for the phrase as that


def forms_for(
    catalog: Catalog,
    subject: Group,
    contexts: Sequence[int],
    limit: int,
    *,
    newest_first: bool = False,
) -> list[Entry]:
    topics = fitting_topics(subject.vector, all_topics(catalog))
    with catalog.reading() as connection:
        return fitting_forms(
            connection, topics, subject.keywords, contexts, limit, newest_first=newest_first
        )


def offer(entry: Entry, phrase: str) -> FormOffer:
    """Only a plain GET can be a link. The reader's own browser sends it, when they click."""
    reading, searches = entry.reading, {}
    if reading.form.request.method == "GET" and not entry.obstacle and phrase.strip():
        names = [attribute.name for attribute in reading.attributes if attribute.type == "text"]
        for name in [KEYWORDS] if KEYWORDS in names else names[:_WAYS_TO_ASK]:
            with suppress(FormscoutError):
                check_search(reading.form)
                values = fill(reading, {name: phrase}).values
                searches[name] = search_request(reading.form, values).url
    return FormOffer(entry, searches)
