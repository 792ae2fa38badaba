"""How a search's time and an export's memory grow from 10,000 forms to 100,000.

    python benchmarks/catalog_scale.py [--small DB] [--large DB]

Both catalogs are filled with seeded, made-up forms of the built-in topics. Named catalogs are
kept, and a later run goes on from what they hold. A search ranks all its matches, so its time
grows with them. It exits with 1 if a search grows faster than the catalog, or if an export takes
over 1.2 times the memory. Memory is read from Linux's /proc.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import accumulate

from sqlalchemy import Connection, func, select

from crawler.attributes.model import Attribute, Reading
from crawler.attributes.topics import builtin_topics
from crawler.catalog.entries import reading_to_json
from crawler.catalog.fulltext import write_document
from crawler.catalog.history import last_change_id
from crawler.catalog.model import Entry, Query
from crawler.catalog.schema import now
from crawler.catalog.store import Catalog, open_catalog
from crawler.catalog.tables.forms import form_details, form_topics, forms
from crawler.catalog.terms import document_of
from crawler.forms.model import Field, Form, Option
from crawler.net.messages import Request
from crawler.net.urls import site_of
from crawler.operations.catalog import search_forms

SMALL, LARGE = 10_000, 100_000
MAX_SLOWDOWN, MAX_MEMORY_GROWTH = LARGE / SMALL, 1.2
REPEATS = 21
BATCH = 500

# Titles draw on these by Zipf's law, so `word10` is common and `word5000` is rare.
WORDS = [f"word{rank}" for rank in range(1, 10_001)]
WORD_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))

# With the offset of the page. The hard case is a common word, with many matches to rank.
SEARCHES = {
    "no words": (Query(), 0),
    "a word in 34% of forms": (Query("word1"), 0),
    "a word in 4%": (Query("word10"), 0),
    "a word in 1%": (Query("word40"), 0),
    "a word in 0.2%": (Query("word200"), 0),
    "a word in 0.01%": (Query("word4000"), 0),
    "a word in none": (Query("zebra"), 0),
    "a synonym": (Query("writer"), 0),
    "a sentence": (Query("used cars by make and year"), 0),
    "two words that seldom meet": (Query("word5 word20"), 0),
    "topic and attribute": (Query(topic="books", attributes=("isbn",)), 0),
    "a common word on one site": (Query("word1", site="site77.test"), 0),
    "not queryable": (Query(queryable=False), 0),
    "page 20": (Query("word1"), 380),
}


def made_up_form(number: int) -> Entry:
    draw = random.Random(number)
    topic = draw.choice(builtin_topics())
    asked = draw.sample(topic.attributes, draw.randint(1, min(6, len(topic.attributes))))
    fields, attributes = [Field("token", "hidden", value=draw.randbytes(16).hex())], []
    for each in asked:
        options = tuple(Option(str(n), text) for n, text in enumerate(each.values[:10]))
        label = draw.choice(each.words or (each.name,))
        fields.append(Field(each.name, "select" if options else "text", label, options=options))
        attributes.append(Attribute(each.name, (each.name,), user_view=(label,)))
    page = f"https://site{number // 3}.test/search/{number % 3}"
    request = Request("GET", f"{page}?{'&'.join(f'{field.name}=' for field in fields)}")
    form = Form("form", 0, page, str(number), tuple(fields), request, page, searchable=True)
    title = [*draw.sample(topic.vocabulary, 2), *draw.choices(WORDS, cum_weights=WORD_WEIGHTS, k=4)]
    return Entry(
        id=number,
        site=site_of(page),
        title=" ".join(title),
        reading=Reading(form, tuple(attributes), topic.name),
        topic=topic.name,
        topics=(topic.name,),
        status="live",
        reason="its attributes fit the topic",
        trail=(page,),
        noindex=False,
        first_seen=now(),
        last_seen=now(),
        obstacle="robots.txt" if draw.random() < 0.05 else None,
        probe=None,
        correction=None,
    )


def load(connection: Connection, entries: list[Entry]) -> None:
    """What `store_form` would write, without its search for earlier versions of each form."""
    rows = [
        vars(entry)
        | {
            "form_id": entry.id,
            "name": entry.topic,
            "fingerprint": entry.reading.form.fingerprint,
            "page_url": entry.reading.form.page_url,
            "found_topics": entry.topics,
            "robots_allowed": not entry.obstacle,
            "reading": reading_to_json(entry.reading),
        }
        for entry in entries
    ]
    for table in (forms, form_details, form_topics):
        names = [column.name for column in table.c if column.name in rows[0]]
        connection.execute(table.insert(), [{name: row[name] for name in names} for row in rows])
    for entry in entries:
        write_document(connection, entry.id, document_of(entry))


def fill(catalog: Catalog, size: int) -> None:
    with catalog.reading() as connection:
        held = connection.execute(select(func.count()).select_from(forms)).scalar_one()
        if held % BATCH or last_change_id(connection):
            sys.exit(f"{catalog.url} holds forms that this benchmark did not make.")
    for start in range(held, size, BATCH):
        with catalog.writing() as connection:
            load(connection, [made_up_form(start + n + 1) for n in range(BATCH)])
        print(f"\rStored {start + BATCH:,} of {size:,} forms ", end="", file=sys.stderr)
    if catalog.engine.name == "postgresql":  # as autovacuum would within a minute
        with catalog.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")
    print(file=sys.stderr)


def compare_searches(small: Catalog, large: Catalog) -> bool:
    print(f"{'Search, with facets':<30}{'10,000':>10}{'100,000':>10}{'ratio':>7}  matches")
    ratios = []
    for name, (query, offset) in SEARCHES.items():
        times: tuple[list[float], list[float]] = [], []
        for _ in range(REPEATS):  # in turns, so that other work on the machine slows both alike
            found = []
            for catalog, own in zip((small, large), times, strict=True):
                start = time.perf_counter()
                found.append(search_forms(catalog, query, 20, offset))
                own.append(1000 * (time.perf_counter() - start))
        before, after = map(statistics.median, times)
        ratios.append(after / before)
        totals = ", ".join(f"{each.total:,}{'' if each.exact else '+'}" for each in found)
        print(f"{name:<30}{before:>7.1f} ms{after:>7.1f} ms{ratios[-1]:>7.2f}  {totals}")
    return max(ratios) <= MAX_SLOWDOWN


def measure_export(db: str, format_name: str, expected_lines: int) -> tuple[float, float]:
    """The command's peak memory in MiB, and its seconds."""
    command = [sys.executable, "-m", "crawler", "export", "--format", format_name]
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"FORMSCOUT_DB": db})
    assert child.stdout
    peak = lines = 0
    for lines, _ in enumerate(child.stdout, 1):
        # A child's rusage starts from its parent's peak, which would hide the child's own.
        if lines % 500 == 0 and lines < expected_lines - 400:
            with open(f"/proc/{child.pid}/status") as status:  # noqa: PTH123
                peak = next(int(row.split()[1]) for row in status if row.startswith("VmHWM"))
    if child.wait() or lines != expected_lines:
        sys.exit(f"The export gave {lines:,} lines, not {expected_lines:,}.")
    return peak / 1024, time.perf_counter() - start


def compare_exports(small: str, large: str) -> bool:
    print(f"\n{'Export, peak memory':<30}{'10,000':>10}{'100,000':>10}{'ratio':>7}  seconds")
    ratios = []
    for name, headings in (("jsonl", 0), ("csv", 1)):
        before, short = measure_export(small, name, SMALL + headings)
        after, long = measure_export(large, name, LARGE + headings)
        ratios.append(after / before)
        sizes = f"{before:>6.0f} MiB{after:>6.0f} MiB"
        print(f"{name:<30}{sizes}{ratios[-1]:>7.2f}  {short:.0f}, {long:.0f}")
    return max(ratios) <= MAX_MEMORY_GROWTH


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
        for name in ("small", "large"):
            parser.add_argument(f"--{name}", metavar="DB", default=f"{folder}/{name}.db")
        parser.add_argument("--only", choices=("search", "export"))
        asked = parser.parse_args()
        with (
            open_catalog(asked.small, create=True) as small,
            open_catalog(asked.large, create=True) as large,
        ):
            fill(small, SMALL)
            fill(large, LARGE)
            met = [asked.only == "export" or compare_searches(small, large)]
        met.append(asked.only == "search" or compare_exports(asked.small, asked.large))
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
