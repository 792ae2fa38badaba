"""Splitting a page-wide form into its independent parts.

ASP.NET wraps a whole page in one form, which may hold a search box, a login and a newsletter.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest

from crawler.forms.controls import asks, control_type
from crawler.forms.layout import lineage
from crawler.forms.model import BUTTON_TYPES, SUBMIT_TYPES, TEXT_TYPES, TICK_TYPES
from crawler.forms.ownership import Owner
from crawler.forms.vocabulary import cues_in
from crawler.pages.text import CONTROL_TAGS, Element

_STATE_FIELDS = ("__VIEWSTATE", "__EVENTTARGET")
_POSTBACK = re.compile(r"""(?:__doPostBack|WebForm_PostBackOptions)\(\s*\\?['"]([^'"\\]+)""")
_LINKS_BETWEEN_PARTS = 6
_LINKS_OF_A_PAGE = 40
_LEVELS = 10
_PERSONAL_TYPES = frozenset({"password", "email", "textarea", "file"})


@dataclass(frozen=True)
class Place:
    links_before: int
    trigger: Element | None = None  # the link or plain button that next posts the form back


@dataclass(eq=False)
class Part:
    controls: list[Element] = field(default_factory=list)  # no hidden ones
    trigger: Element | None = None
    submits: bool = False

    @property
    def postback(self) -> str:
        return "" if self.trigger is None else _postback_target(self.trigger)

    @property
    def is_personal(self) -> bool:
        """A cheap test of whether it is a login, a sign-up or a contact form."""
        cues = [cues_in(each.get("name", "")) for each in self.controls if asks(each)]
        if any("search" in said or "query" in said for said in cues):
            return False
        return any("mail" in said for said in cues) or any(
            control_type(each) in _PERSONAL_TYPES for each in self.controls
        )


def posts_back(owner: Owner) -> bool:
    """Whether it is an ASP.NET form."""
    return any(control.get("name") in _STATE_FIELDS for control in owner.controls)


def is_page_wide(owner: Owner) -> bool:
    beyond = islice(owner.element.iter("a"), _LINKS_OF_A_PAGE, None)
    return posts_back(owner) or next(beyond, None) is not None


def find_places(root: Element) -> dict[Element, Place]:
    """Each visible control's position, counted in the links before it."""
    places: dict[Element, Place] = {}
    links, last = 0, None
    for element in root.iter("a", *CONTROL_TAGS):
        if element.tag == "a":
            if not element.get("href", "#").startswith(("javascript:", "#")):
                links += 1
                continue
        elif (kind := control_type(element)) != "hidden":
            places[element], last = Place(links), element
            if kind != "button":
                continue
        near = last is not None and links - places[last].links_before < _LINKS_BETWEEN_PARTS
        if last is not None and near and _postback_target(element):
            places[last], last = Place(places[last].links_before, element), None
    return places


def _postback_target(element: Element) -> str:
    found = _POSTBACK.search(f"{element.get('href', '')} {element.get('onclick', '')}")
    return found[1] if found else ""


def split(controls: Sequence[Element], places: Mapping[Element, Place]) -> list[Part]:
    """Start a new part where controls are far apart, or after a part's own button."""
    runs: list[list[Element]] = []
    current = None
    shown = [control for control in controls if control in places]
    for control, following in zip_longest(shown, shown[1:]):
        purpose = _purpose(control, following)
        turns = purpose is not None and current not in (None, purpose)
        if not runs or turns or not _are_close(runs[-1][-1], control, places):
            runs.append([])
            current = None
        runs[-1].append(control)
        current = purpose or current
    parts = (part for run in runs for part in _split_at_buttons(run, places))
    return [part for part in parts if any(map(asks, part.controls))]


def _purpose(control: Element, following: Element | None) -> str | None:
    """A search box and a login are never one part, however close they are."""
    kind = control_type(control)
    if kind in TEXT_TYPES and "search" in cues_in(control.get("name", "").rpartition("$")[2]):
        return "search"
    names_user = asks(control) and following is not None and control_type(following) == "password"
    return "login" if kind == "password" or names_user else None


def _are_close(one: Element, other: Element, places: Mapping[Element, Place]) -> bool:
    if places[other].links_before - places[one].links_before >= _LINKS_BETWEEN_PARTS:
        return False
    ancestors = set(lineage(one, _LEVELS))
    return not asks(other) or not ancestors.isdisjoint(lineage(other, _LEVELS))


def _split_at_buttons(run: list[Element], places: Mapping[Element, Place]) -> list[Part]:
    parts = [Part()]
    asking = False
    for control in run:
        kind = control_type(control)
        if parts[-1].submits and kind not in BUTTON_TYPES and kind not in TICK_TYPES:
            if not asking:  # a stray button, such as "Log out"
                parts.pop()
            parts.append(Part())
            asking = False
        part = parts[-1]
        part.controls.append(control)
        asking = asking or kind not in BUTTON_TYPES
        if not part.submits:
            part.trigger = None if kind in SUBMIT_TYPES else places[control].trigger
            part.submits = kind in SUBMIT_TYPES or part.trigger is not None
    if len(parts) > 1 and not parts[-1].submits:  # options that follow their button
        trailing = parts.pop()
        parts[-1].controls += trailing.controls
    return parts
