"""What the rankers are told and what they answer. Frontiers store it: new members need defaults."""

from dataclasses import dataclass
from typing import Literal

Source = Literal["home", "link", "frame", "sitemap", "action", "known"]


@dataclass(frozen=True, slots=True)
class Lead:
    """A page of the site being visited that could be fetched, and what is known of it unseen."""

    url: str
    source: Source = "link"
    parent: str = ""  # the URL of the lead whose page named it
    depth: int = 0
    anchor: str = ""
    around: str = ""  # the words near the link
    place: str = ""  # where in its page the link stands
    repeats: int = 1  # how often that page links to it


@dataclass(frozen=True, slots=True)
class Outcome:
    """What fetching a lead gave."""

    new_forms: int = 0  # kept forms that no earlier page of the site had
    new_sites: int = 0  # other sites that no earlier page of the site had named
    new_leads: int = 0
    failed: bool = False  # no page came, or it was a copy of an earlier one


@dataclass(frozen=True, slots=True)
class Mention:
    """One site's link to another."""

    url: str
    text: str  # the anchor
    around: str = ""
    nofollow: bool = False
    by_deep_site: bool = False  # the linking site has given a form of the topic
    by_topic_site: bool = False  # the linking site was judged on topic


@dataclass(frozen=True, slots=True)
class SiteRank:
    score: float  # from 0 to 1
    reason: str


@dataclass(frozen=True, slots=True)
class Verdict:
    """The site classifier's answer."""

    on_topic: bool
    worth_visiting: bool  # also true for a directory, and for a page that says too little to tell
    reason: str
