"""How well forms, links and home pages are read in 27 languages.

    python -m benchmarks.languages CATALOGS [--tune [--misses]]

CATALOGS has a folder for each program that `languages.toml` names, holding its `.mo` files at any
depth, or MediaWiki's `languages/i18n`. Debian packages all but Calibre-Web and Oscar, which are on
PyPI. A field has no clue but its label, and a page says nothing of its form's topic. A label is
*unseen* if no word list of ours has it, and no tuning program uses it.
"""

import argparse
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from statistics import mean

from benchmarks.message_catalogs import messages
from crawler.attributes.builder import AttributeBuilder
from crawler.attributes.lexicon import lexicon_of
from crawler.attributes.meaning import attribute_meant
from crawler.attributes.topics import ANY, builtin_topics, load_topic, topic_from_text
from crawler.attributes.words import stems
from crawler.forms.reader import read_forms
from crawler.language.english import spelled_words
from crawler.language.glossary import is_corrected
from crawler.pages.page import Page
from crawler.pages.parse import parse_page
from crawler.ranking.link_features import link_features
from crawler.ranking.model import Lead
from crawler.ranking.site_classifier import judge_site
from crawler.ranking.url_shape import shape_of
from crawler.text import fold

LANGUAGES = "ar bg ca cs da de el es et fi fr hr hu id it ja ko lt nl pl pt ro ru sv tr uk zh"
CASES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
URL = "https://site.example/"
SENTENCES = 25  # on a home page


@dataclass(frozen=True)
class Outcome:
    measure: str
    right: bool
    about: str


def page_of(body: str, title: str = "") -> Page:
    return parse_page(URL, f"<meta charset=utf-8><title>{escape(title)}</title>{body}".encode())


def form_page(labels: list[str], button: str, method: str) -> Page:
    boxes = (f"<p><label>{escape(t)} <input name=f{at}></label>" for at, t in enumerate(labels))
    return page_of(
        f"<form action=/x method={method}>{''.join(boxes)}<p><button>{escape(button)}</button>"
    )


@cache
def tuning_labels(folder: Path, language: str) -> set[str]:
    cases = [case for case in CASES["forms"] if case["program"] in CASES["tune"]]
    return {
        fold(messages(folder / case["program"], language).get(message.lower(), ""))
        for case in cases
        for message in case["fields"].values()
    }


def named_forms(program: Path, language: str) -> Iterator[Outcome]:
    said = messages(program, language)
    for case in (case for case in CASES["forms"] if case["program"] == program.name):
        labels = {name: said.get(text.lower()) for name, text in case["fields"].items()}
        if not all(labels.values()):
            continue
        name, own = case["topic"], CASES["topics"].get(case["topic"])
        topic = topic_from_text(own, name) if own else load_topic(name)
        page = form_page(list(labels.values()), said.get("search", "Search"), "get")
        reading = AttributeBuilder(topic if own else ANY).read(read_forms(page)[0], page)
        group = "a user's topics" if own else name if name == "books" else "other topics"
        about = f"{reading.topic}, not {name}: {', '.join(labels.values())}"
        yield Outcome(f"Topic, {group}", reading.topic == name, about)
        given = {field: each.name for each in reading.attributes for field in each.fields}
        for at, (wanted, label) in enumerate(labels.items()):
            right, about = given[f"f{at}"] == wanted, f"{label}: {given[f'f{at}']}, not {wanted}"
            yield Outcome(f"Fields, {group}", right, about)
            listed = tuple(stems(label)) in lexicon_of(topic).phrases.meanings
            listed |= any(map(is_corrected, spelled_words(label)))
            if not listed and fold(label) not in tuning_labels(program.parent, language):
                yield Outcome(f"Fields, {group}, unseen", right, "")


def other_labels(program: Path, language: str) -> Iterator[Outcome]:
    """A short message that names none of a bookshop's attributes in English should name none."""
    books = load_topic("books")
    for english, label in sorted(messages(program, language).items()):
        if re.fullmatch(r"[a-z]{4,}", english) and not attribute_meant(english, books):
            name = attribute_meant(label, books)
            wrong = name in lexicon_of(books).own
            yield Outcome("Other labels left alone", not wrong, f"{label} ({english}): {name}")


def searchability(program: Path, language: str) -> Iterator[Outcome]:
    said = messages(program, language)
    for table in ("searches", "not_searches"):
        for texts in CASES[table].get(program.name, ()):
            if all(words := [said.get(text.lower()) for text in texts]):
                form = read_forms(form_page(words[:-1], words[-1], "post"))[0]
                right = form.searchable == (table == "searches")
                yield Outcome("Searchable or not", right, f"{table}: {', '.join(words)}")


def links(program: Path, language: str) -> Iterator[Outcome]:
    for message, kind in CASES["links"].items():
        if anchor := messages(program, language).get(message.lower()):
            lead = Lead(f"{URL}x", anchor=anchor)
            found = link_features(ANY).of(lead, shape_of(lead.url))
            right = any(re.fullmatch(f"anchor:(long-)?({kind})", each) for each in found)
            yield Outcome("Kind of link", right, f"{anchor} is no {kind}")


def sites(program: Path, language: str) -> Iterator[Outcome]:
    name, words = CASES["sites"].get(program.name, ("", "^$"))
    said = messages(program, language)
    chosen = [k for k in sorted(said) if re.search(rf"\b({words})s?\b", k) and 12 < len(k) < 120]
    if len(chosen) < SENTENCES // 2:
        return
    texts = [said[key] for key in chosen[:: max(1, len(chosen) // SENTENCES)][:SENTENCES]]
    page = page_of("".join(f"<p>{escape(text)}" for text in texts), texts[len(texts) // 2])
    for topic in builtin_topics():
        verdict = judge_site(page, topic)
        if topic.name == name:
            yield Outcome("Sites of the topic accepted", verdict.on_topic, verdict.reason)
        else:
            yield Outcome("Other sites refused", not verdict.on_topic, verdict.reason)


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the reading of other languages.")
    parser.add_argument("catalogs", type=Path)
    parser.add_argument("--tune", action="store_true", help="use the tuning programs")
    parser.add_argument("--misses", action="store_true", help="with --tune, list the mistakes")
    parser.add_argument("--languages", default=LANGUAGES)
    options = parser.parse_args()
    results, by_language = defaultdict(list), defaultdict(list)
    for language in options.languages.split():
        for name in CASES["tune" if options.tune else "report"]:
            for test in (named_forms, other_labels, searchability, links, sites):
                for outcome in test(options.catalogs / name, language):
                    results[outcome.measure].append(outcome.right)
                    if test is named_forms and outcome.about:
                        by_language[language].append(outcome.right)
                    if options.tune and options.misses and outcome.about and not outcome.right:
                        print(language, name, outcome.about)
    for measure, rights in sorted(results.items()):
        print(f"{measure:34} {mean(rights):.3f} of {len(rights)}")
    print(", ".join(f"{language} {mean(rights):.2f}" for language, rights in by_language.items()))


if __name__ == "__main__":
    main()
