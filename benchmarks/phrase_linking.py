"""Whether linking a page slows down as a context's phrases grow from 1,000 to 100,000.

    python benchmarks/phrase_linking.py

The page and the phrases are made of common English words. Both sets hold the same 200 phrases from
the page, and the rest start with the page's words too, so the larger trie is entered at nearly
every word. Exits with 1 if it takes more than twice as long.
"""

import random
import sys
import time
from copy import deepcopy

from wordfreq import top_n_list

from crawler.addons.contexts.analysis.display import link_phrases
from crawler.addons.contexts.analysis.terms import key_of
from crawler.addons.contexts.analysis.trie import PhraseTrie
from crawler.pages.parse import parse_page

SIZES = (1000, 100_000)
PARAGRAPHS, WORDS = 100, 100
ROUNDS = 15


def main() -> int:
    chance = random.Random(0)
    words = [word for word in top_n_list("en", 5000) if word.isalpha()]
    zipf = [1 / rank for rank in range(1, len(words) + 1)]
    paragraphs = [chance.choices(words, zipf, k=WORDS) for _ in range(PARAGRAPHS)]
    html = "".join(f"<p>{' '.join(paragraph)}</p>" for paragraph in paragraphs)
    page = parse_page("http://page.test/", html.encode())

    phrases = dict.fromkeys(" ".join(p[start : start + 3]) for p in paragraphs for start in (9, 50))
    while len(phrases) < max(SIZES):
        phrase = chance.choices(words, zipf) + chance.choices(words, k=chance.randint(1, 3))
        phrases[" ".join(phrase)] = None
    links = [(key_of(phrase), "http://far.test/") for phrase in phrases]

    tries, building, linked = {}, {}, {}
    for size in SIZES:
        start = time.process_time()
        tries[size] = PhraseTrie(links[:size])
        building[size] = time.process_time() - start
    best = dict.fromkeys(SIZES, float("inf"))
    for _ in range(ROUNDS):
        for size in SIZES:
            root = deepcopy(page.root)
            start = time.process_time()
            linked[size] = len(link_phrases(root, [tries[size]], str))
            best[size] = min(best[size], time.process_time() - start)

    for size in SIZES:
        print(
            f"{size:>7,} phrases: {best[size] * 1000:.1f} ms to link {linked[size]} of them in"
            f" {PARAGRAPHS * WORDS:,} words; {building[size] * 1000:.0f} ms to build the trie, once"
        )
    ratio = best[SIZES[1]] / best[SIZES[0]]
    print(f"ratio: {ratio:.2f}")
    return ratio > 2


if __name__ == "__main__":
    sys.exit(main())
