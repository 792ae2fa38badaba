"""The catalog's forms that fit a context."""

from collections import Counter
from collections.abc import Sequence

import sqlalchemy as sa

from crawler.addons.contexts.tables import pages
from crawler.catalog.conditions import filters_of
from crawler.catalog.entries import get_entries
from crawler.catalog.fulltext import Joined, find_matches
from crawler.catalog.model import Entry, Query
from crawler.catalog.tables.forms import form_topics, forms
from crawler.catalog.terms import main_term, words_of
from crawler.net.urls import site_of

_ENOUGH = 2  # a topic or a site is enough, but one keyword in common may be chance
_CONSIDERED = 200
_KEYWORDS = 8


def fitting_forms(
    connection: sa.Connection,
    topics: Sequence[str],
    keywords: Sequence[str],
    contexts: Sequence[int],
    limit: int,
    *,
    newest_first: bool = False,
) -> list[Entry]:
    """Live forms of the topics, on the contexts' own sites, or named after their keywords."""
    own = sa.select(pages.c.url).where(pages.c.group_id.in_(contexts)).limit(_CONSIDERED)
    sites = set(map(site_of, connection.scalars(own)))
    live = sa.select(forms.c.id).where(forms.c.status == "live")
    live = live.order_by(forms.c.id.desc()).limit(_CONSIDERED)
    on_topic = forms.c.id.in_(
        sa.select(form_topics.c.form_id).where(form_topics.c.name.in_(topics))
    )
    votes = Counter(dict.fromkeys(connection.scalars(live.where(on_topic)), _ENOUGH + 1))
    votes.update(dict.fromkeys(connection.scalars(live.where(forms.c.site.in_(sites))), _ENOUGH))
    for words in filter(None, map(words_of, keywords[:_KEYWORDS])):
        named = Joined("AND", [*map(main_term, words), *filters_of(Query())])
        votes.update(match[0] for match in find_matches(connection, named, limit=_CONSIDERED))
    fitting = sorted((each for each in votes if votes[each] >= _ENOUGH), reverse=True)
    if not newest_first:
        fitting.sort(key=lambda form_id: -votes[form_id])
    return get_entries(connection, fitting[:limit])
