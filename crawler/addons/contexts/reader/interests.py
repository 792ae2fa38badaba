"""A reader's interests, and what is recommended and new in each."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, select

from crawler.addons.contexts.analysis.clustering import Group
from crawler.addons.contexts.linkbase import filing, links
from crawler.addons.contexts.linkbase.groups import StoredGroups
from crawler.addons.contexts.linkbase.links import LinkQuery
from crawler.addons.contexts.linkbase.model import SHARED, Context, FiledLink, FiledPage
from crawler.addons.contexts.reader import activity
from crawler.addons.contexts.reader.forms import forms_for
from crawler.addons.contexts.reader.model import Reader, Recommendation, Subscription
from crawler.addons.contexts.reader.passwords import new_token
from crawler.addons.contexts.tables import groups, subscriptions
from crawler.attributes.topics import Topic, phrase_list, topic_name
from crawler.attributes.words import split_words
from crawler.catalog.model import Entry
from crawler.catalog.schema import now
from crawler.catalog.store import Catalog
from crawler.errors import NotFoundError
from crawler.net.urls import origin_of

ACTIVE_INTERESTS = 10
NEWS_ON_A_PAGE = 50
_NEWS_IN_A_FEED = 500
_SHOWN = 50
_SEEDS = 30
_SUBSCRIPTIONS = (
    select(
        subscriptions.c.token, *groups.c["owner", "id"], *subscriptions.c["created_at", "seen_at"]
    )
    .join_from(subscriptions, groups)
    .order_by(subscriptions.c.created_at)
)


@dataclass(frozen=True)
class Interest:
    context: Context
    active: bool  # the others are dormant, until the reader opens a page of theirs
    subscribed: bool


@dataclass(frozen=True)
class News:
    """What the shared linkbase and the catalog hold for an interest, newest first."""

    interest: Context
    links: list[FiledLink]
    forms: list[Entry]
    recommendations: list[Recommendation]
    pages: list[FiledPage]  # that the interest was built from
    subscription: Subscription | None
    more: bool  # whether older links or forms follow
    known: set[str]  # where the interest's own pages lead

    def links_since(self, moment: datetime) -> list[FiledLink]:
        """What the reader brought is no news to them."""
        return [k for k in self.links if k.created_at > moment and k.url not in self.known]

    def forms_since(self, moment: datetime) -> list[Entry]:
        return [entry for entry in self.forms if entry.first_seen > moment]


def list_interests(
    catalog: Catalog, reader: Reader, limit: int | None = None, offset: int = 0
) -> list[Interest]:
    """The most recently used come first, and are the active ones."""
    own = _SUBSCRIPTIONS.where(groups.c.owner == reader.id)
    with catalog.reading() as connection:
        found = StoredGroups(connection, reader.id).contexts(limit, offset)
        subscribed = {row.id for row in connection.execute(own)}
    return [
        Interest(each, place < ACTIVE_INTERESTS, each.id in subscribed)
        for place, each in enumerate(found, offset)
    ]


def recommend(catalog: Catalog, reader: Reader, limit: int) -> list[Recommendation]:
    """Other readers' public bookmarks in the active interests, except pages already known."""
    with catalog.reading() as connection:
        active = StoredGroups(connection, reader.id).contexts(ACTIVE_INTERESTS)
        contexts = {group_id for each in active for group_id in _shared_groups(connection, each)}
        known = {url.partition("#")[0] for url in activity.bookmarked_urls(connection, reader.id)}
        known |= {opinion.url for opinion in activity.list_opinions(connection, reader.id)}
        found = activity.recommendations(connection, reader.id, contexts, limit + len(known))
    return [each for each in found if each.url.partition("#")[0] not in known][:limit]


def news_of(
    catalog: Catalog, reader_id: int, interest_id: int, limit: int = NEWS_ON_A_PAGE, offset: int = 0
) -> News:
    """`limit` and `offset` apply to the links, and to the forms."""
    with catalog.reading() as connection:
        interest = StoredGroups(connection, reader_id).context(interest_id)
        shared = _shared_groups(connection, interest)
        query = LinkQuery(contexts=shared)
        found = links.find_links(connection, query, limit + 1, offset, newest_first=True)
        known = links.destinations(connection, LinkQuery((reader_id,), [interest.id]))
        recommended = activity.recommendations(connection, reader_id, shared, _SHOWN)
        pages = filing.pages_of(connection, interest.id, _SHOWN)
        subscription = _subscription(connection, groups.c.id == interest.id)
    subject, contexts = Group(interest.vector, 1, interest.keywords), [interest.id, *shared]
    forms = forms_for(catalog, subject, contexts, limit + 1, offset, newest_first=True)
    more = max(len(found), len(forms)) > limit
    return News(
        interest, found[:limit], forms[:limit], recommended, pages, subscription, more, known
    )


def subscribed_news(catalog: Catalog, token: str) -> News:
    with catalog.reading() as connection:
        if not (subscription := _subscription(connection, subscriptions.c.token == token)):
            raise NotFoundError("There is no such feed. Its subscription may have been ended.")
    return news_of(catalog, subscription.reader_id, subscription.interest_id, _NEWS_IN_A_FEED)


def mark_seen(catalog: Catalog, subscription: Subscription, moment: datetime) -> None:
    with catalog.writing() as connection:
        connection.execute(
            subscriptions.update().filter_by(token=subscription.token), {"seen_at": moment}
        )


def set_subscribed(catalog: Catalog, reader: Reader, interest_id: int, wanted: bool) -> bool:
    """Whether the interest is still there: one with no page goes with its subscription."""
    with catalog.writing() as connection:
        filing.lock_linkbases(connection)
        interest = StoredGroups(connection, reader.id).context(interest_id)
        if not wanted:
            connection.execute(subscriptions.delete().filter_by(group_id=interest.id))
            StoredGroups(connection, reader.id).delete_if_idle(interest.id)
        elif not _subscription(connection, groups.c.id == interest.id):
            added = {"token": new_token(), "group_id": interest.id, "created_at": now()}
            connection.execute(subscriptions.insert(), added)
    return wanted or interest.size > 0


def interest_as_topic(catalog: Catalog, reader: Reader, interest_id: int) -> Topic:
    """A crawl of it starts from the sites of the interest's pages, and of their links."""
    with catalog.reading() as connection:
        interest = StoredGroups(connection, reader.id).context(interest_id)
        pages = filing.pages_of(connection, interest.id, _SHOWN)
        linked = links.find_links(connection, LinkQuery((reader.id,), [interest.id]), _SHOWN)
    urls = [page.url for page in pages] + [link.url for link in linked if link.strong]
    name = "-".join(split_words(" ".join(interest.keywords[:2])))[:60].strip("-")
    return Topic(
        name=topic_name(name or "interest"),
        description=f"Pages about {', '.join(interest.keywords[:3])}.",
        vocabulary=phrase_list([word.lower() for word in interest.keywords]),
        seeds=tuple(dict.fromkeys(f"{origin_of(url)}/" for url in urls))[:_SEEDS],
    )


def _shared_groups(connection: Connection, interest: Context) -> list[int]:
    return [each.id for each in StoredGroups(connection, SHARED).similar(interest.vector)]


def _subscription(connection: Connection, condition: ColumnElement[bool]) -> Subscription | None:
    """The oldest. An interest that absorbed others keeps theirs too, so that no feed goes dead."""
    row = connection.execute(_SUBSCRIPTIONS.where(condition)).first()
    return None if row is None else Subscription(*row)
