"""Forms found against pages fetched, and what each ranking signal adds.

    python -m benchmarks.link_ranking SITES [--plot docs/ranking.svg]

Figures from a trained prior are cross-validated: no site is visited with weights fitted to it.
"""

import argparse
import gc
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from benchmarks import other_explorers as others
from benchmarks.recorded_sites import RecordedSite, load_sites
from benchmarks.replay_visits import BUDGETS, Visit, found_within, replay
from crawler.attributes.topics import ANY
from crawler.ranking.explorer import SiteExplorer
from crawler.ranking.link_ranking import LinkExample, LinkRanker
from crawler.ranking.site_structure import KINDS
from models.train_links import FIXED, GUESS, Choice, choices_of, fit

FOLDS = 5
CEILING = 150
WORDS, PLACE = ("anchor", "url", "source"), ("path", "place", "around")
# Each row: its name, the signals that it weighs, and whether it learns during the crawl.
SIGNALS = [
    ("Anchor words", ("anchor",), False),
    ("+ URL words, form actions", WORDS, False),
    ("+ path, place, nearby words", WORDS + PLACE, False),
    ("+ site structure", WORDS + PLACE + KINDS, False),
    ("+ learning (the product)", WORDS + PLACE + KINDS, True),
    ("No word lists", ("path", "place", *KINDS), True),
]
PLOTTED = ["Breadth-first", *(name for name, _, _ in SIGNALS[:5])]


class FrozenRanker(LinkRanker):
    def learn(self, example: LinkExample) -> None:
        """It keeps its prior."""


class NeverLeavingExplorer(SiteExplorer):
    exhausted = False


def other_orders(sites: list[RecordedSite]) -> dict[str, list[Visit]]:
    shared: defaultdict[str, float] = defaultdict(float)
    makers = {
        "Breadth-first": others.BreadthFirst,
        "Search words first": others.SearchWordsFirst,
        "Folder tree, search words": others.FolderTree,
        "Tag-path bandit, search words": others.TagPathBandit,
        "Q-learning on n-grams, no prior": lambda: others.CharacterQLearning(shared),
    }
    return {name: replay(sites, make, BUDGETS[-1]) for name, make in makers.items()}


def held_out_priors(
    sites: list[RecordedSite], choices: dict[str, list[Choice]], signals: Iterable[str]
) -> list[tuple[list[RecordedSite], dict[str, float]]]:
    """For each fold, its sites and a prior fitted to all the others."""
    guess = {name: w for name, w in GUESS.items() if name.partition(":")[0] in signals}
    unused = {name for name in FIXED if name.partition(":")[0] not in (*signals, "source")}
    folds = []
    for fold in range(FOLDS):
        rest = [c for at, s in enumerate(sites) if at % FOLDS != fold for c in choices[s.host]]
        prior = {name: w for name, w in fit(rest, guess).items() if name not in unused}
        folds.append((sites[fold::FOLDS], prior))
    return folds


def visits_with(folds, pages: int, ranker_type=LinkRanker, explorer_type=SiteExplorer):
    visits = []
    for sites, prior in folds:
        ranker = ranker_type(ANY, prior=prior)
        visits += replay(sites, partial(explorer_type, ranker), pages)
    return visits


def report_stopping(folds) -> None:
    for name, explorer_type in (("Leaving early", SiteExplorer), ("Staying", NeverLeavingExplorer)):
        visits = visits_with(folds, CEILING, explorer_type=explorer_type)
        costs = [cost for visit in visits for cost in visit.costs()]
        found, pages = sum(cost <= CEILING for cost in costs), sum(len(v.files) for v in visits)
        print(f"{name}: {found} of {len(costs)} deep forms in {pages} pages")


def plot(results: dict[str, list[Visit]], path: Path) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "formscout"})
    figure, axes = plt.subplots(figsize=(7.5, 4.4), layout="constrained")
    pages = range(1, BUDGETS[-1] + 1)
    colours = ["#888888", "#e69f00", "#cc79a7", "#009e73", "#56b4e9", "#003f7f"]
    for name, colour in zip(PLOTTED, colours, strict=True):
        shares = [found_within(results[name], budget) for budget in pages]
        style = "--" if name == PLOTTED[0] else "-"
        axes.plot(pages, shares, style, color=colour, label=name, linewidth=1.8)
    axes.set(xlabel="Pages fetched from a site", ylabel="Share of its deep forms found")
    axes.set(xlim=(0, BUDGETS[-1]), ylim=(0, 1))
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False, reverse=True)
    figure.savefig(path, metadata={"Date": None, "Creator": None} if path.suffix == ".svg" else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sites", type=Path)
    parser.add_argument("--cache", type=Path, help="a file that keeps the parsed sites")
    parser.add_argument("--plot", type=Path, action="append", default=[])
    given = parser.parse_args()
    gc.disable()  # the recorded graph is millions of objects, and none of them is garbage
    sites = [site for site in load_sites(given.sites, given.cache) if site.deep_forms]
    choices = {site.host: choices_of(site) for site in sites}
    results = other_orders(sites)
    for name, signals, learns in SIGNALS:
        folds = held_out_priors(sites, choices, signals)
        results[name] = visits_with(folds, BUDGETS[-1], LinkRanker if learns else FrozenRanker)
    results["The guess, untrained"] = visits_with([(sites, FIXED | GUESS | {"bias": -3.5})], 50)
    print(f"{len(sites)} sites; share of deep forms within {BUDGETS} pages")
    for name, visits in results.items():
        print(f"{name:34}", *(f"{found_within(visits, budget):.2f}" for budget in BUDGETS))
    report_stopping(held_out_priors(sites, choices, WORDS + PLACE + KINDS))
    for path in given.plot:
        plot(results, path)


if __name__ == "__main__":
    main()
