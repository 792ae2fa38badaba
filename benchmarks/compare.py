"""Formscout beside breadth-first Scrapy with Formasaurus, and beside Scrapy reading nothing.

    python benchmarks/compare.py [--plot FILE.png]

All three run on the made-up web. Speed is pages for each second of CPU, start-up left out: a crawl
of two pages a site is subtracted. Compare speeds only within one run.
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from made_up_web import FORMS_A_SITE, FORMSCOUT, Proxy, deep_forms, measure, site_page, write_seeds

SITES = 20
PAGES_A_SITE = 100
BUDGETS = (10, 25, 50, 100)
PEERS = [sys.executable, Path(__file__).with_name("peers.py").resolve()]

Fetches = list[tuple[str, str]]


def share_found(fetches: Fetches) -> list[float]:
    """For each number of pages a site, the share of all deep forms whose page was among them."""
    pages, found_at = Counter(), Counter()
    for host, path in dict.fromkeys(fetches):
        pages[host] += 1
        found_at[pages[host]] += path in deep_forms(host)
    running = [sum(found_at[k] for k in range(n + 1)) for n in range(PAGES_A_SITE + 1)]
    return [found / (SITES * FORMS_A_SITE) for found in running]


def race(command_for, folder: Path) -> tuple[float, Fetches, Fetches]:
    """Pages a CPU second, and the fetches of the short run and the long."""
    runs = []
    for pages in (2, PAGES_A_SITE):
        proxy = Proxy(site_page)
        cost = measure(command_for(pages), proxy.environment, folder)
        runs.append((cost.cpu_seconds, [(host, path) for _, host, path in proxy.log]))
    (short_cpu, short), (long_cpu, long) = runs
    return (len(long) - len(short)) / (long_cpu - short_cpu), short, long


def plot(curves: dict[str, list[float]], path: Path) -> None:
    from matplotlib.figure import Figure

    axes = Figure(figsize=(6.4, 3.6), layout="constrained").subplots()
    for name, shares in curves.items():
        axes.plot(shares, label=name, linewidth=2)
    axes.set(xlabel="Pages fetched from each site", ylabel="Share of deep forms found")
    axes.set(xlim=(0, PAGES_A_SITE), ylim=(0, 1.02))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    axes.figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        seeds = write_seeds(folder, SITES)
        crawl = [*FORMSCOUT, "crawl", "any", "--seeds", seeds, "--delay", 0, "--max-pages", 10**6]
        ours, short, long = race(
            lambda pages: [*crawl, "--max-site-pages", pages, "--db", f"{pages}.db"], folder
        )
        stock, _, stock_long = race(lambda pages: [*PEERS, "breadth-first", seeds, pages], folder)
        for pages, fetches in ((2, short), (PAGES_A_SITE, long)):
            urls = "\n".join(f"http://{host}{path}" for host, path in fetches)
            (folder / f"{pages}.txt").write_text(urls)
        bare, _, _ = race(lambda pages: [*PEERS, "fetch-only", f"{pages}.txt", 0], folder)

    curves = {"Formscout": share_found(long), "Scrapy with Formasaurus": share_found(stock_long)}
    speeds = dict(zip([*curves, "Scrapy, reading nothing"], (ours, stock, bare), strict=True))
    print(f"{'':26}{'pages/CPU s':>12}{'ratio':>7}", *(f"  found at {n:<3}" for n in BUDGETS))
    for name, speed in speeds.items():
        shares = [f"{curves[name][n]:14.2f}" for n in BUDGETS] if name in curves else []
        print(f"{name:26}{speed:12.0f}{speed / stock:7.1f}", *shares)
    if options.plot:
        plot(curves, options.plot)


if __name__ == "__main__":
    main()
