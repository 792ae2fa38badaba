"""The labelled forms that the searchability model learns from."""

import json
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from crawler.forms.analysis import FormAnalyzer
from crawler.forms.features import ONLY_ARRANGES, features
from crawler.forms.ownership import Owner, find_owners
from crawler.net.urls import registered_domain, site_of
from crawler.pages.page import Page
from crawler.pages.parse import parse_page

WRITTEN = Path(__file__).with_name("searchability_examples.toml")

# Formasaurus's codes for the types of forms and of fields.
SEARCH, UNLABELLED = "s", ("X", "-")
CRITERIA = {"qq", "qc"}
MISALIGNED_PAGES = {f"html/{number}.html" for number in range(180, 185)}


@dataclass(frozen=True)
class Example:
    source: str
    host: str
    where: str
    features: dict[str, float]
    searchable: bool


def formasaurus_examples(folder: Path) -> Iterator[Example]:
    """Formasaurus counts a form that only sorts or pages as a search. We do not."""
    for name, entry in json.loads((folder / "index.json").read_text("utf-8")).items():
        page = _read(folder / name, entry["url"], {"content-type": "text/html; charset=utf-8"})
        elements = list(page.root.iter("form"))
        if name in MISALIGNED_PAGES or len(elements) != len(entry["forms"]):
            continue
        field_types = entry.get("visible_html_fields") or [{}] * len(elements)
        for owner in find_owners(page)[0]:
            at = elements.index(owner.element)
            kind, types = entry["forms"][at], set(field_types[at].values())
            only_sorts = "so" in types and not types & CRITERIA
            if kind not in UNLABELLED:
                searchable = kind == SEARCH and not only_sorts
                for each in _examples("formasaurus", f"{name}#{at}", page, owner, searchable):
                    in_doubt = searchable and ONLY_ARRANGES in each.features and "qq" not in types
                    if not in_doubt:
                        yield each


def own_examples() -> Iterator[Example]:
    """Kinds of form that the corpus has few of."""
    for verdict, forms in tomllib.loads(WRITTEN.read_text("utf-8")).items():
        for name, markup in forms.items():
            page = parse_page(f"http://{name}.test/", markup.encode())
            [owner] = find_owners(page)[0]
            yield from _examples("written", name, page, owner, verdict == "searchable")


def labelled_examples(path: Path) -> Iterator[Example]:
    """Rows of `page` (a file in `pages/` beside `path`), `url`, `controls` and `searchable`."""
    for line in path.read_text("utf-8").splitlines():
        row = json.loads(line)
        page = _read(path.parent / "pages" / row["page"], row["url"], {})
        owners = dict(enumerate(find_owners(page)[0]))
        likeness = {
            at: _overlap(set(row["controls"]), owner) + (at == row.get("form")) / 2
            for at, owner in owners.items()
        }
        if not row.get("borderline") and max(likeness.values(), default=0) >= 0.5:
            at = max(likeness, key=likeness.__getitem__)
            where = f"{row['page']}#{at}"
            yield from _examples(path.parent.name, where, page, owners[at], row["searchable"])


def _overlap(names: set[str], owner: Owner) -> float:
    owned = {name for control in owner.controls if (name := control.get("name"))}
    return len(names & owned) / len(names | owned) if names | owned else 1.0


def _read(path: Path, url: str, headers: Mapping[str, str]) -> Page:
    return parse_page(url, path.read_bytes(), headers)


def _examples(source: str, where: str, page: Page, owner: Owner, label: bool) -> Iterator[Example]:
    """A label does not say which part it is for, so a form of several parts is left out."""
    analyzer = FormAnalyzer(page)
    evidence = analyzer.analyze(owner.controls, analyzer.parts(owner), owner.element).evidence
    if len(evidence) == 1 and any(field.asks for field in evidence[0].fields):
        host = registered_domain(site_of(page.url))
        yield Example(source, host, where, features(evidence[0]), label)
