"""What each view, and WordNet, adds to the matching of attributes across sites.

    .venv/bin/python benchmarks/attribute_views.py DATA

DATA holds `pages/` and `concepts.jsonl`, whose rows are
`{"page": FILE, "form": INDEX, "topic": NAME, "fields": {FIELD: MEANING}}`.
The figure is F1 over pairs of fields from two pages of one topic: do they get one attribute exactly
when they have one meaning? The second column takes the topic files' attributes away, as for a new
topic.
"""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

from crawler.attributes import builder, reconcile
from crawler.attributes.builder import AttributeBuilder
from crawler.attributes.topics import Topic
from crawler.forms.model import Form
from crawler.forms.reader import read_forms
from crawler.operations.page_loader import PageLoader
from crawler.pages.page import Page
from crawler.settings import Settings


@dataclass(frozen=True)
class Case:
    topic: str
    page: Page
    form: Form
    meanings: dict[str, str]


def _no_clues(fields: list[object], *_: object) -> list[tuple[()]]:
    return [()] * len(fields)


def _nothing(_: object) -> list[str]:
    return []


Removal = tuple[object, str, Callable[..., object]]
PROGRAMMER: list[Removal] = [(builder, "programmer_view", _no_clues)]
USER: list[Removal] = [(builder, "user_view", _no_clues), (builder, "choices", _nothing)]
WORDNET: list[Removal] = [(reconcile, "everyday_synonyms", _nothing)]

LEFT_OUT = {
    "Programmer view alone": USER + WORDNET,
    "User view alone": PROGRAMMER + WORDNET,
    "Both views": WORDNET,
    "Both views and WordNet": [],
}


def read_cases(data: Path) -> Iterator[Case]:
    sources = PageLoader(Settings())
    for line in (data / "concepts.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        page = sources.load(str(data / "pages" / row["page"]))
        # Parsers count a broken page's forms differently, so go by the fields first.
        form = max(
            read_forms(page),
            key=lambda form: (
                len(row["fields"].keys() & {field.name for field in form.fields}),
                form.index == row["form"],
            ),
        )
        yield Case(row["topic"], page, replace(form, searchable=True), row["fields"])


def match_f1(cases: list[Case], *, topic_files: bool) -> float:
    shared = AttributeBuilder()
    bare = {case.topic: AttributeBuilder(Topic("new", vocabulary=(case.topic,))) for case in cases}
    fields = []
    for case in cases:
        reader = shared if topic_files else bare[case.topic]
        reading = reader.read(case.form, case.page, on_topic=not topic_files)
        named = {field: each.name for each in reading.attributes for field in each.fields}
        fields += [(case, meaning, named.get(field)) for field, meaning in case.meanings.items()]
    pairs = [
        (one[1] == other[1], one[2] is not None and one[2] == other[2])
        for one, other in combinations(fields, 2)
        if one[0].topic == other[0].topic and one[0].page.url != other[0].page.url
    ]
    hits = sum(wanted and found for wanted, found in pairs)
    return 2 * hits / sum(wanted + found for wanted, found in pairs)


def main(data: Path) -> None:
    cases = list(read_cases(data))
    print(f"{len(cases)} forms, {sum(len(case.meanings) for case in cases)} fields")
    print(f"{'':24}{'topic files':>12}{'none':>8}")
    for name, removals in LEFT_OUT.items():
        with ExitStack() as removed:
            for removal in removals:
                removed.enter_context(patch.object(*removal))
            known, new = (match_f1(cases, topic_files=each) for each in (True, False))
        print(f"{name:24}{known:12.3f}{new:8.3f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
