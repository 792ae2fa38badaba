"""What ranking costs for each page, beside what parsing that page costs.

python -m benchmarks.link_ranking_speed SITES
"""

import argparse
import gc
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import process_time

from benchmarks.recorded_sites import fetch
from crawler.attributes.topics import ANY
from crawler.net.urls import site_of
from crawler.pages.links import LinkMemo, read_links
from crawler.pages.parse import parse_page
from crawler.ranking.explorer import SiteExplorer
from crawler.ranking.leads import lead_from, worth_fetching
from crawler.ranking.link_ranking import LinkRanker
from crawler.ranking.model import Lead, Outcome
from crawler.ranking.traps import page_key, page_signature

PAGES = 150
spent: Counter[str] = Counter()


@contextmanager
def timed(step: str) -> Iterator[None]:
    start = process_time()
    yield
    spent[step] += process_time() - start


def visit(folder: Path, home: str, ranker: LinkRanker) -> int:
    explorer, memo, seen, pages = SiteExplorer(ranker), LinkMemo(), {page_key(home)}, 0
    site, lead = site_of(home), Lead(home, "home")
    for _ in range(PAGES):  # as in a crawl, a dead link counts against the ceiling
        reply, leads = fetch(folder, lead.url), []
        if reply:
            pages += 1
            with timed("parse_page"):
                page = parse_page(reply.url, reply.body)
            with timed("page_signature"):
                page_signature(page)
            with timed("read_links"):
                links = read_links(page, memo)
            with timed("leads"):
                for link in links:
                    if site_of(link.url) == site and (key := page_key(link.url)) not in seen:
                        seen.add(key)
                        if worth_fetching(link.url):
                            leads.append(lead_from(link, lead))
        with timed("record and learn"):
            explorer.record(lead, Outcome(failed=not reply))
        with timed("add"):
            explorer.add(leads)
        with timed("pop"):
            lead = explorer.pop()
        if lead is None:
            break
    return pages


def pop_microseconds(waiting: int) -> float:
    explorer = SiteExplorer(LinkRanker(ANY))
    explorer.add(Lead(f"http://site.test/shelf{n % 97}/item{n}") for n in range(waiting))
    start = process_time()
    for _ in range(500):
        explorer.record(explorer.pop(), Outcome(failed=True))
    return (process_time() - start) / 500 * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sites", type=Path)
    folder = parser.parse_args().sites
    ranker = LinkRanker(ANY)
    gc.freeze()  # or one step's time would include collecting the imported libraries
    rows = map(json.loads, (folder / "sites.jsonl").read_text().splitlines())
    pages = sum(visit(folder / r["host"], f"http://{r['host']}{r['home']}", ranker) for r in rows)
    print(f"{pages} pages")
    for step, seconds in spent.items():
        print(f"{step:18}{seconds / pages * 1e3:6.3f} ms {seconds / spent['parse_page']:5.2f}")
    for waiting in (1000, 100_000):
        print(f"pop and record among {waiting:,} leads: {pop_microseconds(waiting):.0f} µs")


if __name__ == "__main__":
    main()
