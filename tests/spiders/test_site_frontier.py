import pytest

from crawler.attributes.topics import ANY
from crawler.ranking.link_ranking import LinkRanker
from crawler.ranking.model import Lead, Outcome
from crawler.spiders import site_frontier
from crawler.spiders.site_frontier import SiteFrontier
from tests.support.sites import chain

URLS = [f"http://a.test{path}" for path in chain(60)]


@pytest.fixture(autouse=True)
def _small_memory(monkeypatch):
    monkeypatch.setattr(site_frontier, "_HELD", 10)
    monkeypatch.setattr(site_frontier, "_SLACK", 5)


def frontier(catalog, urls=()):
    made = SiteFrontier(catalog, 1, LinkRanker(ANY))
    made.offer(made.fresh(Lead(url, anchor=url) for url in urls))
    return made


def fetch(frontier, most=1000):
    fetched = []
    while len(fetched) < most and (lead := frontier.pop()):
        frontier.record(lead, Outcome(new_forms=1))
        fetched.append(lead.url)
    return fetched


def test_leads_that_memory_cannot_hold_come_back_from_the_catalog_once_each(catalog):
    assert sorted(fetch(frontier(catalog, URLS + URLS))) == sorted(URLS)


def test_the_best_lead_is_not_among_those_set_aside(catalog):
    best = "http://a.test/advanced-search"
    assert fetch(frontier(catalog, [*URLS, best]), 1) == [best]


def test_a_later_visit_gets_what_an_earlier_one_left(catalog):
    first = frontier(catalog, URLS)
    before = fetch(first, 25)
    with catalog.writing() as connection:
        first.save(connection)
    assert sorted(before + fetch(frontier(catalog, URLS[:5]))) == sorted(URLS)
