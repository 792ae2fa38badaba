"""One crawl, with the default limits, of good sites among the worst that we could think of.

    python benchmarks/bad_sites.py

It exits with 1 unless the crawl ends in 150 s and under 700 MB with the good sites' forms stored.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import zlib
from itertools import repeat
from pathlib import Path

from made_up_web import FORMSCOUT, measure

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.support.sites import at, bookshop, link, page
from tests.support.web import Answer, Web, redirect

MEBIBYTE = 1024 * 1024
GOOD = ("good-one.test", "good-two.test")


def gzip_of_a_gigabyte() -> bytes:
    packer = zlib.compressobj(wbits=31)
    return b"".join(packer.compress(b" " * MEBIBYTE) for _ in range(1024)) + packer.flush()


def drip():
    for _ in range(600):
        yield b"<p>"
        time.sleep(1)


def bad_pages() -> dict[str, object]:
    fields = "".join(f'<input name="f{n}">' for n in range(50_000))
    return {
        "/huge": lambda _: Answer(repeat(b"x" * MEBIBYTE, 512)),
        "/packed": Answer(gzip_of_a_gigabyte(), headers={"Content-Encoding": "gzip"}),
        "/drip": lambda _: Answer(drip()),
        "/loop": lambda hit: redirect(f"/loop?{len(hit.url)}{hit.url[-5:]}"),
        "/nested": "<div>" * 100_000,
        "/fields": f"<form>{fields}<button>Search</button></form>",
    }


def main() -> None:
    bad = bad_pages()
    pages = {url: body for host in GOOD for url, body in at(host, bookshop()).items()}
    pages |= at("all-bad.test", bad | {"/": page("Books", *map(link, bad))})
    for path, answer in bad.items():
        pages |= at(f"{path[1:]}.test", {"/": answer, path: answer})
    web = Web(pages)
    environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    environment |= {"http_proxy": web.url, "https_proxy": web.url}
    seeds = [word for url in pages if url.endswith(".test/") for word in ("--seed", url)]
    with tempfile.TemporaryDirectory() as folder:
        cost = measure([*FORMSCOUT, "crawl", "books", *seeds], environment, Path(folder))
        print(Path(folder, "output.txt").read_text())
        rows = subprocess.check_output([*FORMSCOUT, "export"], cwd=folder).splitlines()
    good = sum(json.loads(row)["site"] in GOOD for row in rows)
    print(f"{cost.seconds:.0f} s, {cost.peak_mb:.0f} MB, {good} of 4 good forms stored")
    raise SystemExit(cost.seconds >= 150 or cost.peak_mb >= 700 or good != 4)


if __name__ == "__main__":
    main()
