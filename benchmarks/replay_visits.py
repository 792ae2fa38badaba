"""Visits replayed on recorded sites in this process, and how soon they met the deep forms."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import mean
from typing import Protocol

from benchmarks.recorded_sites import RecordedSite
from crawler.ranking.model import Lead, Outcome
from crawler.ranking.traps import page_key

BUDGETS = (10, 25, 50)


class Explorer(Protocol):
    def add(self, leads: Iterable[Lead]) -> None: ...
    def pop(self) -> Lead | None: ...
    def record(self, lead: Lead, outcome: Outcome) -> None: ...


@dataclass
class Visit:
    site: RecordedSite
    files: list[str] = field(default_factory=list)  # of the answered fetches, in order

    def costs(self) -> list[float]:
        """For each deep form, the number of pages up to the first that held it."""
        return [
            next((n for n, file in enumerate(self.files, 1) if file in holders), float("inf"))
            for holders in self.site.deep_forms
        ]


def steps(visit: Visit, explorer: Explorer, pages: int) -> Iterator[None]:
    """Crawl, yielding after each fetch. Recordings have gaps, so a 404 is not counted."""
    site = visit.site
    seen, signatures, forms = {page_key(site.home)}, set(), set()
    explorer.add([Lead(site.home, "home")])
    while len(visit.files) < pages and (lead := explorer.pop()):
        page = site.pages.get(lead.url)
        if page:
            visit.files.append(page.file)
        if not page or page.signature in signatures:
            explorer.record(lead, Outcome(failed=True))
        else:
            signatures.add(page.signature)
            fresh = {key: new for key, new in reversed(page.leads) if key not in seen}
            seen.update(fresh)
            explorer.record(lead, Outcome(len(page.forms - forms)))
            forms |= page.forms
            explorer.add([replace(new, depth=lead.depth + 1) for new in reversed(fresh.values())])
        if getattr(explorer, "exhausted", False):
            return
        yield


def replay(
    sites: Sequence[RecordedSite], new_explorer: Callable[[], Explorer], pages: int
) -> list[Visit]:
    """Visit the sites side by side, a fetch from each in turn."""
    visits = [Visit(site) for site in sites]
    running = [steps(visit, new_explorer(), pages) for visit in visits]
    while running:
        running = [each for each in running if next(each, True) is None]
    return visits


def found_within(visits: Iterable[Visit], budget: int) -> float:
    """The share of a site's deep forms met within `budget` pages, averaged over sites."""
    costs = (visit.costs() for visit in visits if visit.site.deep_forms)
    return mean(mean(cost <= budget for cost in each) for each in costs)
