"""One site's visit: which page to fetch next, and when to leave."""

import heapq
from collections import Counter
from collections.abc import Iterable
from itertools import count

from crawler.ranking.link_ranking import LinkRanker
from crawler.ranking.model import Lead, Outcome

_PATIENCE = 80


class SiteExplorer:
    """Best lead first, with the fetches spread over the site's folders and menus."""

    def __init__(self, ranker: LinkRanker, history: Iterable[tuple[Lead, Outcome]] = ()) -> None:
        self._ranker = ranker
        self._heap: list[tuple[float, int, Lead]] = []
        self._order = count()
        self._queued: Counter[tuple[str, str]] = Counter()
        self._dry = 0
        for _, outcome in history:
            self._note(outcome)

    def __len__(self) -> int:
        return len(self._heap)

    @property
    def stopped_paying(self) -> bool:
        return self._dry >= _PATIENCE

    def add(self, leads: Iterable[Lead]) -> None:
        for lead in leads:
            group = (lead.url.rstrip("/").rpartition("/")[0], lead.place)
            score = self._ranker.score(lead) - 0.1 * self._queued[group] - 0.3 * lead.depth
            self._queued[group] += 1
            heapq.heappush(self._heap, (-score, next(self._order), lead))

    def pop(self) -> Lead | None:
        return heapq.heappop(self._heap)[2] if self._heap else None

    def record(self, lead: Lead, outcome: Outcome) -> None:
        self._note(outcome)
        if not outcome.failed:
            self._ranker.learn(lead, outcome.new_forms > 0)

    def _note(self, outcome: Outcome) -> None:
        if outcome.new_forms or outcome.new_sites > 2:
            self._dry = 0
        elif not outcome.failed:
            self._dry += 1
