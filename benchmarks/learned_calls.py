"""Time the same queries by a learned call and in the browser, on the demo's script-driven site.

    python benchmarks/learned_calls.py [URL WORD...]

A URL is that of another application on loopback. Each query is read to its last page, with no
delay between requests. Chromium is already running, so its start is not counted.
"""

import statistics
import sys
import time
from contextlib import ExitStack
from dataclasses import replace

from crawler.attributes.model import Reading
from crawler.net.browser import Browser
from crawler.net.client import Client
from crawler.operations.demo import demo_web
from crawler.operations.query_url import choose_form
from crawler.pages.barriers import wall_of
from crawler.pages.links import read_links
from crawler.pages.parse import parse_page
from crawler.querying.asking import ask
from crawler.querying.model import collect
from crawler.settings import Settings
from crawler.sources.browser_form import BrowserFormSource

SETTINGS = Settings(allow_private=True, allow_hosts=("127.0.0.1",), delay=0, allow_post=True)
WORDS = ("fiction", "austen", "house", "poetry", "unicorns")


def timed(
    reading: Reading, word: str, browser: Browser | None, *, learns: bool = False
) -> tuple[float, list[str], Reading]:
    started = time.perf_counter()
    with BrowserFormSource(reading, replace(SETTINGS, browser=browser is not None)) as source:
        source._may_learn = learns
        if browser:
            source.browser = browser
        answer = collect(ask(source, {"keywords": word}, 0, ""))
    titles = [each.record.title for each in answer.records]
    return time.perf_counter() - started, titles, source.reading


def demo_site(cleanup: ExitStack) -> str:
    reply = Client(SETTINGS).get(cleanup.enter_context(demo_web()))
    links = read_links(parse_page(reply.url, reply.body, reply.headers))
    return next(link.url for link in links if link.text.startswith("Wren"))


def main() -> None:
    with ExitStack() as cleanup:
        url, *words = sys.argv[1:] or (demo_site(cleanup), *WORDS)
        found = choose_form(url, {"keywords": words[0]}, replace(SETTINGS, browser=True))
        browser = cleanup.enter_context(Browser(SETTINGS, wall_of))
        seconds, _, learned = timed(found, words[0], browser, learns=True)
        print(f"The first query, which learns the call: {seconds:.1f} s")
        ratios = []
        for word in words:
            slow, shown, _ = timed(found, word, browser)
            quick, called, _ = timed(learned, word, None)
            ratios.append(slow / quick)
            agree = "the same" if shown == called else f"but {len(shown)} in the browser"
            print(
                f"{word}: browser {slow:.2f} s, call {quick:.3f} s; {len(called)} records, {agree}"
            )
        print(f"Times as fast: median {statistics.median(ratios):.0f}, least {min(ratios):.0f}")


if __name__ == "__main__":
    main()
