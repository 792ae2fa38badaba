"""One site's visit: its home page, then its most promising pages, one at a time."""

import time
from collections.abc import Callable, Mapping

from sqlalchemy import Connection

from crawler.catalog import leads, sites
from crawler.catalog.failures import CatalogError
from crawler.catalog.model import Admission, KeptForm
from crawler.catalog.sites import Site, SiteState
from crawler.errors import FetchError
from crawler.net.messages import Reply, status_error
from crawler.net.urls import origin_of, site_of
from crawler.pages.barriers import BarrierError
from crawler.ranking.model import Lead, Mention, Outcome
from crawler.spiders.context import CrawlContext
from crawler.spiders.hooks import VisitContext, hooks_of
from crawler.spiders.lifecycle import KNOWN_SCORE, SEED_SCORE
from crawler.spiders.outage import OutageError
from crawler.spiders.refusals import Refusals
from crawler.spiders.site_fetcher import MovedError, SiteClosedError, SiteFetcher
from crawler.spiders.site_frontier import SiteFrontier, key_of
from crawler.spiders.site_reader import SiteReader, read_sitemaps

_SITEMAPS_AFTER = 25  # pages: most forms lie nearer than that, and a sitemap is a fetch too
_LONG_WAIT = 5.0  # seconds: a shorter one is over before another process could take the site
_REQUESTS_PER_PAGE = 5  # redirects count as no page, so they need a limit of their own
_NO_PAGE = Outcome(failed=True)


class _VisitEndedError(Exception):
    def __init__(self, state: SiteState, note: str = "") -> None:
        self.state = state
        self.note = note


class _PostponedError(_VisitEndedError):
    """Other sites' known forms are checked before this one is explored."""


class Visit:
    def __init__(self, crawl: CrawlContext, site: Site, may_fetch: Callable[[Site], bool]) -> None:
        """`may_fetch` is asked before each page whether the crawl's budget has one more."""
        self.site = site
        self.fetcher = SiteFetcher(site.site, crawl, site.not_before - time.time())
        self._crawl = crawl
        self._may_fetch = may_fetch
        self._frontier = SiteFrontier(crawl.catalog, site.id, crawl.learning.links)
        self._reader = SiteReader(crawl, site, self.fetcher, self._frontier)
        self._last_error = "It has no page to read."
        self._refusals = Refusals()
        self._refused_at: dict[int, FetchError] = {}  # by the key of the address that refused
        self._requests_before = 0  # the fetcher's count, as the present page was begun
        self._mark_missing = False
        self._has_worked = True  # since it was last saved
        self._saved = dict(vars(site))
        context = VisitContext(crawl, site, self._fetch_for_hook, self._reader.candidates.endorse)
        self._reader.hooks = hooks_of(context)

    async def run(self) -> None:
        """Visit until the site is done with, or the crawl has no pages left to give it."""
        try:
            await self._recheck()
            await self._enter()
            await self._explore()
        except _VisitEndedError as ended:
            end = ended
            if end.state in ("visited", "failed") and self._refusals.outweigh(self.site.answered):
                end = self._turned_away()
            if end.state == "visited":
                await self._finish_hooks()
            self._mark_missing = not isinstance(end, _PostponedError) and end.state != "blocked"
            self.site.state = end.state
            if end.note:
                self.site.note = f"{self.site.note.rstrip('.')}. {end.note}".lstrip(". ")

    @property
    def has_news(self) -> bool:
        """Whether there is anything to save. Most of a broad crawl's visits are only waiting."""
        pause_ends = time.time() + (idle_for := self.fetcher.idle_for)
        has_new_pause = idle_for > _LONG_WAIT and pause_ends > self.site.not_before + 1
        return self._has_worked or has_new_pause or self.site.state != "visiting"

    def save(self, connection: Connection) -> list[KeptForm]:
        site, was_deep, self._has_worked = self.site, self.site.forms > 0, False
        kept = self._reader.save(connection)
        if self._mark_missing:
            self._reader.forms.mark_missing(connection, self._frontier.rechecked)
        became_deep = site.forms and not was_deep
        if site.state in ("visiting", "waiting"):
            self._frontier.save(connection)
        else:
            leads.drop_leads(connection, site.id)
        if became_deep:
            self._crawl.learning.sites.learn(site.terms, True)
        elif site.terms and not site.forms and site.state in ("visited", "off-topic"):
            self._crawl.learning.sites.learn(site.terms, False)
        if site.state not in ("visiting", "waiting"):
            site.terms, site.present = {}, []
        if site.state != "visiting" or self.fetcher.idle_for > _LONG_WAIT:
            site.not_before = time.time() + max(self.fetcher.idle_for, 0)
        if site.state != "visiting":
            self._saved["granted"] = None  # `grant` writes this column itself, so force a write
        if changes := {k: v for k, v in vars(site).items() if v != self._saved[k]}:
            sites.update_site(connection, site.id, **changes)
            self._saved |= changes
        if became_deep:
            self._reader.candidates.became_deep(connection)
        return kept

    async def _recheck(self) -> None:
        """Ask for each page that held a form in an earlier crawl, if it has changed."""
        if self.site.score < KNOWN_SCORE:
            return
        for known in self._reader.forms.known_pages:
            if known.url not in self._frontier.rechecked:
                validators = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
                await self._fetch(
                    Lead(known.url, "known"), {k: v for k, v in validators.items() if v}
                )
                if self._frontier.rechecked[known.url] == 304:
                    self._reader.forms.confirm(known)
                self.site.present = self._reader.forms.fingerprints
        self.site.score = SEED_SCORE
        with self._crawl.catalog.reading() as connection:
            waiting = sites.best_sites(connection, self._crawl.crawl_id, "waiting", 1)
        if waiting and waiting[0].score >= KNOWN_SCORE:
            raise _PostponedError("waiting")

    async def _enter(self) -> None:
        """Fetch the pages that the site classifier judges."""
        site = self.site
        home = [] if site.origin == "seed" else [f"{origin_of(site.urls[0])}/"]
        for url in (*home, *site.urls):
            if not self._frontier.is_taken(url):
                await self._fetch(Lead(url, "home"))
        if site.admission == Admission.REFUSED:
            raise _VisitEndedError("off-topic")
        if site.admission == Admission.UNJUDGED:
            raise _VisitEndedError("failed", self._last_error)

    async def _explore(self) -> None:
        sitemaps_read = False
        while not self._frontier.exhausted:
            due = self.site.pages >= _SITEMAPS_AFTER and not sitemaps_read
            if not due and (lead := self._frontier.pop()):
                await self._fetch(lead)
            elif sitemaps_read or (not due and self._refusals.outweigh(self.site.answered)):
                raise _VisitEndedError("visited", "No links were left.")
            else:
                self._check_ceiling()
                await read_sitemaps(self._crawl, self.site, self.fetcher, self._frontier)
                sitemaps_read = True
        raise _VisitEndedError("visited", "Its pages had stopped giving new forms.")

    def _check_ceiling(self) -> None:
        most = self._crawl.settings.max_site_pages
        if self.site.pages >= most:
            raise _VisitEndedError("visited", "It reached --max-site-pages.")
        if self.fetcher.requests > _REQUESTS_PER_PAGE * (self.site.pages + 20):
            raise _VisitEndedError("visited", "Its links led to little but redirects.")

    async def _fetch(self, lead: Lead, headers: Mapping[str, str] | None = None) -> None:
        self._has_worked = True
        self._check_ceiling()
        if not self._may_fetch(self.site):
            raise _VisitEndedError("waiting")
        self._requests_before = self.fetcher.requests
        try:
            reply = await self._get(lead, headers)
        except MovedError as moved:
            if refusal := self._refused_at.get(key_of(moved.url)):
                self._frontier.record(lead, _NO_PAGE)
                self._note_error(lead, refusal)
                return
            self._frontier.record(
                lead, _NO_PAGE, 301 if site_of(moved.url) == self.site.site else None
            )
            self._note_move(lead, moved.url)
        except FetchError as error:
            asked = self.fetcher.requests > self._requests_before
            if asked:
                self._count_page()
            if asked or lead.source == "known":
                self._frontier.record(lead, _NO_PAGE)
            else:  # no request was sent, so it must not count against the site
                self._frontier.skip(lead.url)
            self._note_error(lead, error)
        else:
            await self._read(lead, reply)

    async def _get(self, lead: Lead, headers: Mapping[str, str] | None) -> Reply:
        def follow(url: str) -> bool:
            # Only the page itself shows whether a known form's page now leads to a notice.
            is_wanted = lead.source == "known" or key_of(url) == key_of(lead.url)
            return is_wanted or not self._frontier.is_taken(url)

        fallback = self.site.fallback_url if lead.url == self.site.urls[0] else None
        return await self.fetcher.get(
            lead.url, headers, html_only=True, follow=follow, fallback=fallback
        )

    async def _read(self, lead: Lead, reply: Reply) -> None:
        self._count_page()
        error: Exception | None = status_error(reply) if reply.status >= 400 else None
        try:
            await self._reader.read(lead, reply)
        except (CatalogError, OutageError):
            raise
        except Exception as broken:  # a page that breaks a reader costs that page alone
            error = broken
            self._frontier.record(lead, _NO_PAGE)
        if reply.status != 304:
            self._frontier.skip(reply.url)
        if reply.status < 400 and not isinstance(error, BarrierError):
            self.site.answered += 1
            self._refusals = Refusals()
            self._crawl.network.may_ask(self.site.site, origin_of(reply.url))
        if isinstance(error, FetchError) and Refusals.is_one(error):
            self._refused_at[key_of(reply.url)] = error
        if error:
            self._note_error(lead, error)

    async def _fetch_for_hook(self, url: str) -> Reply | None:
        if self.site.pages >= self._crawl.settings.max_site_pages or not self._may_fetch(self.site):
            return None
        try:
            reply = await self.fetcher.get(url)
        except MovedError:
            return None
        except FetchError as error:
            self._crawl.count_error(url, error)
            return None
        self._count_page()
        return reply

    async def _finish_hooks(self) -> None:
        for hook in self._reader.hooks:
            try:
                await hook.finish()
            except (CatalogError, OutageError):
                raise
            except Exception as error:
                self._crawl.count_error(self.site.urls[0], error)

    def _count_page(self) -> None:
        self.site.pages += 1
        self._has_worked = True
        self._crawl.count_page()

    def _note_move(self, lead: Lead, url: str) -> None:
        if site_of(url) == self.site.site:
            return
        if lead.source == "home" and not self.site.answered:
            self._reader.candidates.note_move(url)
            if lead.url == self.site.urls[-1]:
                raise _VisitEndedError("moved", f"It redirects to {url}")
        else:
            self._reader.candidates.note(Mention(url, lead.anchor, lead.around), lead.url)

    def _note_error(self, lead: Lead, error: Exception) -> None:
        self._crawl.count_error(lead.url, error)
        self._last_error = str(error)
        if isinstance(error, FetchError):
            self.site.count_error(error.kind)
        if isinstance(error, FetchError) and Refusals.is_one(error):
            self._refusals.add(error, self.fetcher.requests - self._requests_before)
        if self._refusals.are_too_many:
            raise self._turned_away()
        if isinstance(error, SiteClosedError):
            raise _VisitEndedError("failed", str(error))

    def _turned_away(self) -> _VisitEndedError:
        self._crawl.network.may_ask(self.site.site, None)
        return _VisitEndedError(self._refusals.state, str(self._refusals.last))
