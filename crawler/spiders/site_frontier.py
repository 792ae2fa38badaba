"""One site's frontier. The catalog holds all of it; memory holds the most promising part."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from itertools import count

from sqlalchemy import Connection

from crawler.catalog import leads
from crawler.catalog.leads import Fetched, Waiting
from crawler.catalog.store import Catalog
from crawler.ranking.explorer import SiteExplorer
from crawler.ranking.link_ranking import LinkRanker
from crawler.ranking.model import Lead, Outcome
from crawler.ranking.traps import page_key

_HELD = 1500
_SLACK = 1000


@lru_cache(maxsize=16384)
def key_of(url: str, *, recheck: bool = False) -> int:
    """A recheck that ends in 304 shows no links, so it must not stand for the page itself."""
    text = f"{page_key(url)} again" if recheck else page_key(url)
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


class SiteFrontier:
    def __init__(self, catalog: Catalog, site_id: int, ranker: LinkRanker) -> None:
        self._catalog = catalog
        self._site_id = site_id
        with catalog.reading() as connection:
            fetched = list(leads.fetched_leads(connection, site_id))
            last = leads.last_position(connection, site_id)
        history = [(f.lead, f.outcome) for f in fetched if f.outcome]
        self._explorer = SiteExplorer(ranker, history)
        self._parents = {lead.url: lead.parent for lead, _ in history}
        self._taken = {f.key for f in fetched}
        self._held: set[int] = set()
        self._signatures = {f.signature for f in fetched}
        self._turns = count(fetched[-1].turn + 1 if fetched else 0)
        self._positions = count(last + 1)
        self._unread_from: int | None = 0 if last else None  # where the catalog may hold more
        self._unsaved_waiting: list[Waiting] = []
        self._unsaved_fetched: list[Fetched] = []
        self.rechecked = {f.lead.url: f.status for f in fetched if f.lead.source == "known"}
        self._reload()

    @property
    def exhausted(self) -> bool:
        return self._explorer.exhausted

    def is_taken(self, url: str) -> bool:
        return key_of(url) in self._taken

    def is_new(self, url: str) -> bool:
        key = key_of(url)
        return key not in self._held and key not in self._taken

    def is_copy(self, signature: int) -> bool:
        return signature in self._signatures

    def fresh(self, found: Iterable[Lead]) -> list[Lead]:
        """Store those that are new, and give them. `offer` lets the explorer choose among them."""
        new = []
        for lead in found:
            key = key_of(lead.url)
            if key not in self._held and key not in self._taken:
                self._held.add(key)
                self._unsaved_waiting.append(Waiting(key, next(self._positions), lead))
                new.append(lead)
        return new

    def offer(self, new: list[Lead]) -> None:
        self._explorer.add(new)
        if len(self._explorer) > _HELD + _SLACK:
            self._held -= {key_of(lead.url) for lead in self._explorer.shed(_HELD)}
            self._unread_from = 0

    def pop(self) -> Lead | None:
        while (lead := self._explorer.pop()) or self._reload():
            if lead and not self.is_taken(lead.url):
                return lead
        return None

    def record(
        self, lead: Lead, outcome: Outcome, status: int | None = None, signature: int | None = None
    ) -> None:
        self._explorer.record(lead, outcome)
        self._parents[lead.url] = lead.parent
        self._signatures.add(signature)
        if recheck := lead.source == "known":
            self.rechecked[lead.url] = status
        key = key_of(lead.url, recheck=recheck)
        self._take(Fetched(key, next(self._turns), lead, outcome, status, signature))

    def skip(self, url: str) -> None:
        """Never give out `url`: it was fetched, though not as a lead of its own."""
        if (key := key_of(url)) not in self._taken:
            self._take(Fetched(key, next(self._turns), Lead(url), None))

    def trail(self, lead: Lead) -> list[str]:
        """The pages through which the visit came to `lead`, and then its own."""
        trail, parent = [lead.url], lead.parent
        while parent and parent not in trail:
            trail.append(parent)
            parent = self._parents.get(parent, "")
        return trail[::-1]

    def save(self, connection: Connection) -> None:
        leads.add_waiting(connection, self._site_id, self._unsaved_waiting)
        leads.add_fetched(connection, self._site_id, self._unsaved_fetched)
        self._unsaved_waiting, self._unsaved_fetched = [], []

    def _take(self, fetched: Fetched) -> None:
        self._taken.add(fetched.key)
        self._held.discard(fetched.key)
        self._unsaved_fetched.append(fetched)

    def _reload(self) -> bool:
        """Offer the explorer leads that only the catalog holds. False when there are no more."""
        if self._unread_from is None:
            return False
        with self._catalog.writing() as connection:
            leads.add_waiting(connection, self._site_id, self._unsaved_waiting)
            waiting = leads.waiting_leads(connection, self._site_id, self._unread_from, _HELD)
        self._unread_from = waiting[-1].position if len(waiting) == _HELD else None
        waiting = [w for w in waiting if w.key not in self._held and w.key not in self._taken]
        self._held.update(w.key for w in waiting)
        self._explorer.add(w.lead for w in waiting)
        return True
