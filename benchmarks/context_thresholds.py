"""Choose the thresholds of `contexts cluster`, and score them by leaving one name out.

    python benchmarks/context_thresholds.py DOCS.jsonl

Each row has a `title`, a `text` and a `label` such as `Ann_Lee/2`: a name, and which of its bearers
the page is about. All pages are clustered together, in three orders. Each name's pages are then
scored under the thresholds that did best on the other names' pages.
"""

import json
import random
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import fmean, harmonic_mean

from crawler.addons.contexts.analysis.clustering import Thresholds, cluster

SIMILARITIES = (0.055, 0.06, 0.065, 0.07, 0.075, 0.08, 0.085, 0.09, 0.1)
SHARED_TERMS = (4, 12)
ORDERS = 3
PURE_ENOUGH = 0.95  # a wrong grouping is worse than none, so F1 decides only above this


@dataclass(frozen=True)
class Outcome:
    """Of one page, in one order."""

    name: str
    precision: float
    recall: float
    in_majority: bool | None  # None if it is ungrouped


def outcomes(rows: Sequence[dict[str, str]], thresholds: Thresholds) -> Iterable[Outcome]:
    sizes = Counter(row["label"] for row in rows)
    found = cluster([(row["title"], row["text"]) for row in rows], thresholds=thresholds)
    members = {number: each.members for each in found for number in each.members}
    for number, row in enumerate(rows):
        labels = Counter(rows[other]["label"] for other in members.get(number, [number]))
        label, alike = row["label"], labels[row["label"]]
        in_majority = label == labels.most_common(1)[0][0] if number in members else None
        name = label.partition("/")[0]
        yield Outcome(name, alike / labels.total(), alike / sizes[label], in_majority)


def figures(pages: Sequence[Outcome]) -> tuple[float, float, float]:
    """The purity of grouped pages, the share that is grouped, and B-cubed F1."""
    grouped = [page.in_majority for page in pages if page.in_majority is not None]
    f1 = harmonic_mean([fmean(p.precision for p in pages), fmean(p.recall for p in pages)])
    return fmean(grouped or [0]), len(grouped) / len(pages), f1


def choose(tried: dict[Thresholds, list[Outcome]], without: str | None) -> Thresholds:
    def merit(thresholds: Thresholds) -> tuple[float, float]:
        purity, _, f1 = figures([page for page in tried[thresholds] if page.name != without])
        return min(purity, PURE_ENOUGH), f1

    return max(tried, key=merit)


def report(title: str, pages: Sequence[Outcome]) -> None:
    print("{}: purity {:.3f}, grouped {:.3f}, B-cubed F1 {:.3f}".format(title, *figures(pages)))


def main(path: str) -> None:
    rows = [json.loads(line) for line in Path(path).read_text("utf-8").split("\n") if line]
    orders = [rows, *(random.Random(n).sample(rows, len(rows)) for n in range(1, ORDERS))]
    grid = [Thresholds(*pair) for pair in product(SIMILARITIES, SHARED_TERMS)]
    tried = {each: [page for order in orders for page in outcomes(order, each)] for each in grid}
    left_out = []
    for name in sorted({page.name for page in tried[grid[0]]}):
        chosen = choose(tried, without=name)
        left_out += (own := [page for page in tried[chosen] if page.name == name])
        report(f"{name}, under {chosen}", own)
    report("Each name left out", left_out)
    report(f"All names, under {(chosen := choose(tried, None))}", tried[chosen])


if __name__ == "__main__":
    main(sys.argv[1])
