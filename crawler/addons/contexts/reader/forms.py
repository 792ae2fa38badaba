"""The search forms to offer a reader, and the addresses that ask them about a phrase."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import sqlalchemy as sa

from crawler.addons.contexts.analysis.clustering import Group
from crawler.addons.contexts.analysis.terms import Vector, key_of, unit
from crawler.addons.contexts.tables import pages
from crawler.attributes.model import KEYWORDS
from crawler.attributes.topics import Topic
from crawler.catalog.conditions import filters_of
from crawler.catalog.entries import get_entries
from crawler.catalog.fulltext import Joined, find_matches
from crawler.catalog.model import Entry, Query
from crawler.catalog.store import Catalog
from crawler.catalog.tables.forms import form_topics, forms
from crawler.catalog.terms import main_term, words_of
from crawler.errors import FormscoutError
from crawler.net.urls import site_of
from crawler.operations.saved_topics import all_topics
from crawler.sources.buttons import search_request
from crawler.sources.filling import fill
from crawler.sources.safety import check_search

_WAYS_TO_ASK = 3
_ENOUGH = 2  # a topic or a site is enough, but one keyword in common may be chance
_CONSIDERED = 200
_KEYWORDS = 8
_RELATED_WEIGHT = 0.3
_LEAST_WEIGHT = 0.1  # of a vector of length 1
_LEAST_WORDS = 2
_NEAR_THE_BEST = 0.6


@dataclass(frozen=True)
class FormOffer:
    entry: Entry
    searches: dict[str, str]  # an attribute, and the URL that asks for the phrase as that


def forms_for(
    catalog: Catalog,
    subject: Group,
    contexts: Sequence[int],
    limit: int,
    offset: int = 0,
    *,
    newest_first: bool = False,
) -> list[Entry]:
    """Live forms of the subject's topics, on the contexts' sites, or named after its keywords."""
    topics = fitting_topics(subject.vector, all_topics(catalog))
    with catalog.reading() as connection:
        votes = _votes(
            connection, topics, subject.keywords, contexts, max(_CONSIDERED, offset + limit)
        )
        fitting = sorted((each for each in votes if votes[each] >= _ENOUGH), reverse=True)
        if not newest_first:
            fitting.sort(key=lambda form_id: -votes[form_id])
        return get_entries(connection, fitting[offset : offset + limit])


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


def _votes(
    connection: sa.Connection,
    topics: Sequence[str],
    keywords: Sequence[str],
    contexts: Sequence[int],
    considered: int,
) -> Counter[int]:
    own = sa.select(pages.c.url).where(pages.c.group_id.in_(contexts)).limit(_CONSIDERED)
    sites = set(map(site_of, connection.scalars(own)))
    live = sa.select(forms.c.id).where(forms.c.status == "live")
    live = live.order_by(forms.c.id.desc()).limit(considered)
    on_topic = forms.c.id.in_(
        sa.select(form_topics.c.form_id).where(form_topics.c.name.in_(topics))
    )
    votes = Counter(dict.fromkeys(connection.scalars(live.where(on_topic)), _ENOUGH + 1))
    votes.update(dict.fromkeys(connection.scalars(live.where(forms.c.site.in_(sites))), _ENOUGH))
    for words in filter(None, map(words_of, keywords[:_KEYWORDS])):
        named = Joined("AND", [*map(main_term, words), *filters_of(Query())])
        votes.update(match[0] for match in find_matches(connection, named, limit=_CONSIDERED))
    return votes


def fitting_topics(vector: Vector, topics: Iterable[Topic]) -> list[str]:
    """The names of the topics whose words weigh most in a page or a context."""
    vector, scores = unit(vector), {}
    for topic in topics:
        words = dict.fromkeys(map(key_of, topic.related), _RELATED_WEIGHT)
        words |= dict.fromkeys(map(key_of, topic.vocabulary), 1.0)
        weights = [vector[key] * weight for key, weight in words.items() if key in vector]
        if len(weights) >= _LEAST_WORDS and sum(weights) >= _LEAST_WEIGHT:
            scores[topic.name] = sum(weights)
    least = _NEAR_THE_BEST * max(scores.values(), default=0.0)
    return [name for name in sorted(scores, key=lambda n: -scores[n]) if scores[name] >= least]
