"""Make a topic from a few words, a few example sites, or both."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from crawler.attributes.drafting import ExampleSite, draft_topic
from crawler.attributes.topics import (
    ANY,
    Topic,
    builtin_topics,
    phrase_list,
    topic_name,
    topic_to_text,
)
from crawler.errors import FetchError, FormscoutError, InputError
from crawler.forms.model import Form
from crawler.forms.reader import read_forms
from crawler.net.urls import site_of
from crawler.operations.page_loader import PageLoader, address_of
from crawler.pages.links import read_links
from crawler.pages.page import Page
from crawler.ranking.explorer import SiteExplorer
from crawler.ranking.leads import lead_from, worth_fetching
from crawler.ranking.link_ranking import LinkRanker
from crawler.ranking.model import Lead, Outcome
from crawler.seeding.seed_lists import parse_seed
from crawler.settings import Settings

MAX_EXAMPLES = 20
MAX_WORDS = 500
PAGES_PER_EXAMPLE = 8

_PREAMBLE = """\
# A Formscout topic. Edit it freely: delete what does not belong, and add words in any language.
# Lists are separated by commas. An attribute is `telling` if other topics' forms seldom ask for it.

"""


@dataclass(frozen=True)
class Draft:
    topic: Topic
    notes: tuple[str, ...] = ()  # on examples that gave little or nothing


def make_topic(
    name: str,
    words: Sequence[str],
    examples: Sequence[str],
    settings: Settings,
    *,
    description: str = "",
    allow_files: bool = False,
    progress: Callable[[str], None] = lambda _: None,
) -> Draft:
    """Examples are web addresses, and with `allow_files` saved pages too. They become the seeds."""
    name, words = topic_name(name), phrase_list(list(words))
    _check(name, words, examples)
    seeds = {each: (address_of if allow_files else parse_seed)(each) for each in examples}
    ranker = LinkRanker(draft_topic(name, words, ()))
    read, urls, notes = [], [], []
    with PageLoader(settings) as loader:
        for source, seed in seeds.items():
            progress(f"Reading {source}")
            try:
                home = loader.load_address(seed) if seed else loader.load(source)
            except FetchError as error:
                notes.append(f"{source} was not read: {error}")
                continue
            read.append(_explore(home, loader, ranker, PAGES_PER_EXAMPLE if seed else 1))
            urls += [home.url] if seed else []
            if not read[-1].forms:
                notes.append(f"{source} showed no search form. Try its search page's address.")
    if seeds and not read:
        raise FormscoutError(" ".join(["No example could be read.", *notes]))
    topic = draft_topic(name, words, read)
    topic = replace(topic, description=description.strip(), seeds=tuple(dict.fromkeys(urls)))
    return Draft(topic, tuple(notes))


def check_writable(path: Path, *, overwrite: bool) -> None:
    """Call it before the examples are fetched, so that no work is lost."""
    try:
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: give a file's name, in a folder that exists.")
        if path.exists() and not overwrite:
            raise InputError(f"{path} exists. Add --force to replace it, or choose --output PATH.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def write_topic(topic: Topic, path: Path) -> None:
    try:
        path.write_bytes((_PREAMBLE + topic_to_text(topic)).encode(errors="replace"))
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _check(name: str, words: Sequence[str], examples: Sequence[str]) -> None:
    if name.replace("_", "-") in {topic.name for topic in (ANY, *builtin_topics())}:
        raise InputError(
            f"{name} is a built-in topic. Choose another name, or start from a copy of it: "
            f"formscout topics show {name} --toml > my-{name}.toml"
        )
    if not words and not examples:
        raise InputError("A topic needs a few words, a few example sites, or both.")
    if len(examples) > MAX_EXAMPLES or len(words) > MAX_WORDS:
        raise InputError(
            f"A new topic takes at most {MAX_WORDS} words and {MAX_EXAMPLES} examples."
        )


def _explore(home: Page, loader: PageLoader, ranker: LinkRanker, most: int) -> ExampleSite:
    """Read the pages of a site that a crawl would read first."""
    explorer, seen = SiteExplorer(ranker), {home.url}
    pages: list[Page] = []
    forms: dict[str, tuple[Form, Page]] = {}

    def read(lead: Lead, page: Page) -> None:
        pages.append(page)
        new = {f.fingerprint: (f, page) for f in read_forms(page, skip=forms) if f.searchable}
        forms.update(new)
        links = [link for link in read_links(page) if link.url not in seen and wanted(link.url)]
        seen.update(link.url for link in links)
        explorer.record(lead, Outcome(new_forms=len(new)))
        explorer.add(lead_from(link, lead) for link in links)

    def wanted(url: str) -> bool:
        return site_of(url) == site_of(home.url) and worth_fetching(url)

    read(Lead(home.url, "home"), home)
    for _ in range(most - 1):
        if (lead := explorer.pop()) is None:
            break
        try:
            read(lead, loader.fetch_page(lead.url))
        except FetchError:
            explorer.record(lead, Outcome(failed=True))
    return ExampleSite(tuple(pages), tuple(forms.values()))
