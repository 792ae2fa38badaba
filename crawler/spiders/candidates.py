"""The other sites that a visit finds links to, and their place in the crawl's ranking."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from sqlalchemy import Connection

from crawler.catalog import mentions, sites
from crawler.catalog.sites import Origin, Site
from crawler.errors import RefusedError
from crawler.net.guard import check_url
from crawler.net.urls import site_of
from crawler.pages.links import Link
from crawler.ranking.leads import mention_from, worth_fetching
from crawler.ranking.model import Mention
from crawler.spiders.context import CrawlContext

_RANKED_AGAIN = 200  # of the best waiting sites, when a new deep site changes what is similar


class Candidates:
    """The links that leave one site."""

    def __init__(self, crawl: CrawlContext, site: Site) -> None:
        self._crawl = crawl
        self._site = site
        self._nofollow: dict[str, bool] = {}
        self._unsaved: dict[str, tuple[Mention, str]] = {}
        self._successor: Site | None = None

    def note_link(self, link: Link, page_url: str, nofollow: bool) -> bool:
        """Whether the link names a site that this one had not."""
        if self._crawl.settings.seed_sites_only or self._nofollow.get(site_of(link.url)) is False:
            return False
        mention = mention_from(link)
        return self.note(replace(mention, nofollow=nofollow or mention.nofollow), page_url)

    def note(self, mention: Mention, page_url: str) -> bool:
        site = site_of(mention.url)
        new = site not in self._nofollow
        if self._crawl.settings.seed_sites_only or not worth_fetching(mention.url):
            return False
        if new or (self._nofollow[site] and not mention.nofollow):
            self._nofollow[site] = mention.nofollow
            try:
                check_url(mention.url, self._crawl.settings)
            except RefusedError as error:
                self._crawl.count_error(mention.url, error)
                return False
            self._unsaved[site] = (mention, page_url)
        return new and not mention.nofollow

    def endorse(self, mention: Mention, page_url: str) -> None:
        """Count a link as a deep site's, though this site may have no form."""
        if site_of(mention.url) != self._site.site and not mention.nofollow:
            self._nofollow.pop(site_of(mention.url), None)
            self.note(replace(mention, by_deep_site=True), page_url)

    def note_move(self, url: str) -> None:
        """The site's home now lies on another, which inherits its origin and score."""
        old, why = self._site, f"{self._site.site} redirects here"
        self._successor = Site(
            site_of(url), old.origin, [url], via=old.urls[0], score=old.score, why=why
        )

    def save(self, connection: Connection) -> None:
        if self._successor:
            most = self._crawl.settings.max_subdomains
            sites.add_sites(connection, self._crawl.crawl_id, [self._successor], most)
            if self._successor.origin == "seed":
                sites.make_seeds(connection, self._crawl.crawl_id, [self._successor], reopen=False)
        if self._unsaved:
            add_candidates(connection, self._crawl, self._site.id, self._unsaved, "link")
        self._unsaved, self._successor = {}, None

    def became_deep(self, connection: Connection) -> None:
        """This site has given a form: its links now count as frequency, its words as similarity."""
        if self._crawl.settings.seed_sites_only:
            return
        best = sites.best_sites(connection, self._crawl.crawl_id, "waiting", _RANKED_AGAIN)
        changed = {*mentions.sites_mentioned_by(connection, self._site.id), *(s.id for s in best)}
        _rank(connection, self._crawl, changed)


def add_candidates(
    connection: Connection,
    crawl: CrawlContext,
    by_site_id: int,
    named: Mapping[str, tuple[Mention, str]],
    origin: Origin,
) -> int:
    """Store each site's mention and the page that made it. Returns how many of them wait."""
    found = (Site(site, origin, [mention.url], via=via) for site, (mention, via) in named.items())
    most = crawl.settings.max_subdomains
    crowded = RefusedError("max-subdomains", f"Its domain has {most} sites (--max-subdomains).")
    ids = sites.add_sites(
        connection, crawl.crawl_id, found, most, lambda s: crawl.count_error(s.urls[0], crowded)
    )
    mentions.add_mentions(connection, by_site_id, {i: named[site][0] for site, i in ids.items()})
    _rank(connection, crawl, ids.values())
    return len(ids)


def _rank(connection: Connection, crawl: CrawlContext, site_ids: Collection[int]) -> None:
    mentioned = mentions.mentions_of(connection, site_ids)
    rank = crawl.learning.sites.rank
    sites.set_ranks(connection, {i: rank(site, said) for (i, site), said in mentioned.items()})
