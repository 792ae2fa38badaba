"""Whether a page costs more time, or the process more memory, as a crawl grows.

    python benchmarks/frontier_scale.py [--pages 100000]

One crawl fetches `--pages` pages. Every page names 13 new pages, and some a new site or a form, so
the frontier grows to over ten times that. The crawl's CPU time and peak memory are read from
/proc after a tenth of the pages and at the end. A fixed piece of work is timed beside it all along,
since a machine's speed drifts. It exits with 1 if a page's time grows by 25%, or memory reaches
600 MB.
"""

import argparse
import os
import re
import sqlite3
import subprocess
import tempfile
import time
import zlib
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import mean

from made_up_web import FIELDS, FORMSCOUT, WORDS, Proxy, write_seeds

SEEDS = 16
LINKS_A_PAGE = 13
SERVED: Counter[str] = Counter()


def endless_page(host: str, path: str) -> str | None:
    if "." in path:
        return None
    SERVED[host] += 1  # a steady harvest rate, so that the crawl leaves no site early
    number = zlib.crc32(f"{host}{path}".encode())
    names = [zlib.crc32(f"{number} {k}".encode()) for k in range(LINKS_A_PAGE)]
    links = "".join(
        f'<li><a href="/{WORDS[n % 24]}/{_letters(n)}">{WORDS[n // 24 % 24]}</a>' for n in names
    )
    inputs = f'<input name="{FIELDS[number % 8]}"><input name="{_letters(number)}">'
    form = f'<form action="/find">{inputs}<button>Search</button></form>' * (SERVED[host] % 50 == 0)
    elsewhere = f'<a href="http://{_letters(number)}.test/">{WORDS[number % 24]}</a>' * (
        number % 10 == 0
    )
    return f"<title>{path}</title><ul>{links}</ul><p>{host} {number} {elsewhere}</p>{form}"


def _letters(number: int) -> str:
    return "".join("bcdfghjklm"[int(digit)] + "aeo"[int(digit) % 3] for digit in str(number))


def cpu_and_peak_mb(pid: int) -> tuple[float, float]:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK"), int(peak) / 1024


def yardstick() -> float:
    started = time.thread_time()
    for number in range(100):
        endless_page("yardstick.test", f"/{number}")
    return time.thread_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000)
    pages = parser.parse_args().pages
    proxy = Proxy(endless_page)
    with tempfile.TemporaryDirectory() as folder:
        command = [*FORMSCOUT, "crawl", "any", "--seeds", write_seeds(Path(folder), SEEDS)]
        command += ["--delay", 0, "--max-pages", 2 * pages, "--max-site-pages", 2 * pages]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        crawl = subprocess.Popen(map(str, command), env=proxy.environment, cwd=folder, **quiet)
        marks, yards = [], []
        try:
            for goal in (SEEDS * 2, pages // 10, pages):
                while len(proxy.log) < goal:
                    if crawl.poll() is not None:
                        raise SystemExit(f"The crawl ended after {len(proxy.log):,} pages.")
                    yards.append(yardstick())
                    time.sleep(0.25)
                marks.append((len(proxy.log), *cpu_and_peak_mb(crawl.pid), len(yards)))
        finally:
            crawl.kill()
            crawl.wait()
        with closing(sqlite3.connect(Path(folder, "formscout.db"))) as db:
            (urls,) = db.execute("SELECT count(*) FROM leads WHERE turn IS NULL").fetchone()
            (sites,) = db.execute("SELECT count(*) FROM crawl_sites").fetchone()

    (first, first_cpu, _, first_yard), costs = marks[0], []
    for fetched, cpu, peak, yard in marks[1:]:
        each = (cpu - first_cpu) / (fetched - first)
        costs.append(each / mean(yards[first_yard:yard]))
        print(f"{fetched:>8,} pages: {1000 * each:.2f} ms of CPU a page, {peak:.0f} MB at most")
    growth = costs[1] / costs[0] - 1
    print(f"Queued at the end: {urls:,} URLs and {sites:,} sites.")
    print(f"Beside the yardstick, a page's time changed by {growth:+.0%}.")
    raise SystemExit(growth >= 0.25 or peak >= 600)


if __name__ == "__main__":
    main()
