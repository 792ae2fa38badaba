"""Why a crawl kept no form: a cause for each seed, and what to do about it."""

from dataclasses import dataclass
from fnmatch import fnmatch

from sqlalchemy import Connection

from crawler.catalog import sites
from crawler.catalog.crawls import Crawl
from crawler.catalog.sites import Site, SiteTotals
from crawler.text import plural

MOST_SEEDS = 20

_ASK_OWNER = "Ask the site's owner for access, or choose another site."
_TRY_LATER = "The site may be down or busy. Crawl again later."
# By the kind of error. The first pattern that matches wins.
_ADVICE = {
    "robots": "Formscout keeps to robots.txt. Give a page that it allows, or choose another site.",
    "robots-unreachable": "A site whose robots.txt cannot be read is not crawled. Try again later.",
    "dns": "Check how its name is spelled.",
    "connection": "Check the address and its port, and that the site is up.",
    "certificate": "Only its owner can mend that. Try its http:// address, if it has one.",
    "tls": "Try its http:// address, if it has one.",
    "proxy": "Check the proxy in http_proxy or https_proxy.",
    "denied-host": "Change that list, or give another seed.",
    "not-html": "Give the address of a web page, such as the site's home page.",
    "http-404": "Check the address, or give the site's home page.",
    "http-410": "Give the site's home page.",
    "http-40[13]": _ASK_OWNER,
    "blocked": _ASK_OWNER,
    "sign-in": _ASK_OWNER,
    **dict.fromkeys(("timeout", "busy", "notice", "http-429", "http-5??"), _TRY_LATER),
    **dict.fromkeys(("private-address", "old-tls"), ""),  # their messages say what to do
    "*": "Check that the address opens in a browser.",
}
_GIVE_THE_PAGE = "If it has a search page, give that page as a seed."


@dataclass(frozen=True)
class Diagnosis:
    site: str  # a seed; or how many other sites are meant
    cause: str
    advice: str


def causes_of(connection: Connection, crawl: Crawl) -> list[Diagnosis]:
    """For the first seeds, and then for the sites that the crawl came to by itself."""
    seeds = sites.seed_sites(connection, crawl.id, MOST_SEEDS)
    causes = [Diagnosis(site.site, *_of_seed(site, crawl)) for site in seeds]
    if (unlisted := len(set(crawl.seed_sites) - {site.site for site in seeds})) > 0:
        causes.append(Diagnosis(plural(unlisted, "more seed"), "They gave no form either.", ""))
    others = sites.site_totals(connection, crawl.id, but_seeds=True)
    if number := sum(others.by_state.values()):
        causes.append(Diagnosis(plural(number, "other site"), *_of_others(others, crawl)))
    return causes or [
        Diagnosis("Seeds", "It had none, and found no site.", "Give some seed sites.")
    ]


def in_words(causes: list[Diagnosis]) -> str:
    """A line for each."""
    named = len(causes) > 1
    lines = (f"{f'{c.site}: ' if named else ''}{c.cause} {c.advice}".strip() for c in causes)
    return "\n".join(lines)


def _of_seed(site: Site, crawl: Crawl) -> tuple[str, str]:
    if site.state == "moved":
        return f"{site.note.rstrip('.')}.", "The crawl went on there."
    if site.state in ("failed", "blocked") and not site.searchable:
        kind = next(reversed(site.errors), "")
        advice = next(text for pattern, text in _ADVICE.items() if fnmatch(kind, pattern))
        note = f"{site.note.rstrip('.')}."
        return note, _ASK_OWNER if site.state == "blocked" else advice
    if site.state == "waiting":
        return "The crawl's pages ran out before it had been searched.", "Raise --max-pages."
    if site.searchable:
        return _none_fits(site.searchable, crawl)
    found = _what_was_read(site.answered, site.forms_read)
    if forbidden := site.errors.get("robots"):
        return f"{found} Its robots.txt forbids {plural(forbidden, 'other')}.", _ADVICE["robots"]
    if site.pages >= crawl.settings["max_site_pages"]:
        return found, f"Raise --max-site-pages. {_GIVE_THE_PAGE}"
    if site.on_topic is False:
        advice = "Choose a topic that fits it, or another seed."
        return f"{found} Its first page is not about {crawl.topic}.", advice
    if (failed := sum(site.errors.values())) > site.answered:
        return f"{found} {failed:,} others failed.", _TRY_LATER
    scripts = "" if crawl.settings["browser"] else " If scripts build its pages, try --browser."
    return found, _GIVE_THE_PAGE + scripts


def _of_others(totals: SiteTotals, crawl: Crawl) -> tuple[str, str]:
    states = ", ".join(f"{number:,} {state}" for state, number in sorted(totals.by_state.items()))
    if totals.searchable:
        return _none_fits(totals.searchable, crawl)
    if "waiting" in totals.by_state and crawl.pages >= crawl.settings["max_pages"]:
        return f"The crawl's pages ran out ({states}).", "Raise --max-pages."
    return f"None showed a search form ({states}).", f"Give seeds that are nearer to {crawl.topic}."


def _none_fits(searchable: int, crawl: Crawl) -> tuple[str, str]:
    return (
        f"Search forms were found ({searchable:,}), but none fits {crawl.topic}.",
        "The topic `any` keeps them all, and `formscout inspect URL` shows how one is read.",
    )


def _what_was_read(pages: int, forms: int) -> str:
    if forms:
        return (
            f"Forms were found ({forms:,}) on {plural(pages, 'page')}, but none is a search form."
        )
    return f"The pages that were read ({pages:,}) have no forms."
