"""Which form owns which control, by the HTML standard's form element pointer.

A form owns the controls between its start and end tags in the source, even if the tree differs.
"""

from dataclasses import dataclass, field

from crawler.pages.page import Page
from crawler.pages.parse import FORM_END
from crawler.pages.text import CONTROL_TAGS, Element

_CLOSED_BY_FORM_END = frozenset({"p", "li", "dd", "dt", "option", "optgroup"})
_SCOPES = frozenset({"table", "td", "th", "caption", "object", "marquee", "select"})
_ROW_HOLDERS = frozenset({"table", "tbody", "thead", "tfoot", "tr"})
_WATCHED = ("form", FORM_END, *CONTROL_TAGS, "template")


@dataclass(frozen=True, eq=False)
class Owner:
    """A form element and its controls, in the page's order."""

    element: Element
    controls: list[Element] = field(default_factory=list)


def find_owners(page: Page) -> tuple[list[Owner], list[Element]]:
    """The page's forms, and the controls that belong to none."""
    owners: list[Owner] = []
    placed: list[tuple[Element, Owner | None]] = []
    pointer: Owner | None = None
    inert: set[Element] = set()
    left_open: dict[Element, Owner] = {}
    for element in page.root.iter(*_WATCHED):
        tag = element.tag
        if element in inert:
            continue
        if tag in CONTROL_TAGS:
            placed.append((element, pointer or _enclosing(element, left_open)))
        elif tag == "template":
            inert.update(element.iter(*_WATCHED))
        elif tag == "form":
            if pointer is None:
                owners.append(pointer := Owner(element))
        elif pointer is not None:
            if (still_open := _left_open(element, pointer.element)) is not None:
                left_open[still_open] = pointer
            pointer = None
    return owners, _assign_controls(placed, owners, page)


def _left_open(end: Element, form: Element) -> Element | None:
    """What `</form>` fails to close. Later controls in it are still inside the form."""
    parent = form.getparent()
    if parent is None or parent.tag in _ROW_HOLDERS:  # there a browser closes a form at once
        return None
    outermost = None
    out_of_scope = False
    for ancestor in end.iterancestors():
        if ancestor is form:
            return parent if out_of_scope else outermost
        out_of_scope = out_of_scope or ancestor.tag in _SCOPES
        if outermost is not None or ancestor.tag not in _CLOSED_BY_FORM_END:
            outermost = ancestor
    return None


def _enclosing(control: Element, left_open: dict[Element, Owner]) -> Owner | None:
    holders = control.iterancestors() if left_open else ()
    return next((left_open[holder] for holder in holders if holder in left_open), None)


def _assign_controls(
    placed: list[tuple[Element, Owner | None]], owners: list[Owner], page: Page
) -> list[Element]:
    by_element: dict[Element | None, Owner] = {owner.element: owner for owner in owners}
    loose: list[Element] = []
    for control, owner in placed:
        if (named := control.get("form")) is not None:
            owner = by_element.get(page.by_id.get(named))
        (loose if owner is None else owner.controls).append(control)
    return loose
