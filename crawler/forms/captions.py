"""Explicit labels: `label` elements, ARIA attributes and legends."""

from functools import cache, cached_property

from crawler.forms.controls import control_type
from crawler.forms.layout import lineage, text_of
from crawler.pages.page import Page
from crawler.pages.text import CONTROL_TAGS, Element, squeeze

_MOST_REFERENCES = 6


class Captions:
    """One page's explicit labels, indexed on first use."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._text_of = cache(text_of)  # many controls may point to one long text
        self._legends: dict[Element, str] = {}

    def labels(self, control: Element) -> list[str]:
        """The texts of the control's `label` elements, or else of those that ARIA points to."""
        elements = self._labels.get(control, [])[:_MOST_REFERENCES]
        texts = [text for label in elements if (text := text_of(label) or _alt_text(label))]
        return texts or list(filter(None, [self._referred_to(control)]))

    def is_taken(self, label: Element) -> bool:
        return label in self._taken

    def group(self, control: Element) -> str:
        """The legend of the nearest fieldset, or the name of the nearest ARIA group."""
        for holder in lineage(control, 8):
            if holder.tag == "fieldset" or holder.get("role") in ("group", "radiogroup"):
                if holder not in self._legends:
                    legend = holder.find("legend")
                    said = "" if legend is None else text_of(legend)
                    named = self._referred_to(holder) or squeeze(holder.get("aria-label", ""))
                    self._legends[holder] = said or named
                if self._legends[holder]:
                    return self._legends[holder]
        return ""

    def _referred_to(self, element: Element) -> str:
        keys = element.get("aria-labelledby", "").split()[:_MOST_REFERENCES]
        found = (self._page.by_id.get(key) for key in keys)
        texts = (
            self._text_of(each)
            for each in found
            if each is not None and each.tag not in CONTROL_TAGS
        )
        return squeeze(" ".join(dict.fromkeys(texts)))

    @cached_property
    def _taken(self) -> set[Element]:
        return {label for labels in self._labels.values() for label in labels}

    @cached_property
    def _labels(self) -> dict[Element, list[Element]]:
        """Pages repeat ids and confuse them with names, so a label goes to the nearest match."""
        order = list(self._page.root.iter("label", *CONTROL_TAGS))
        nearest: dict[Element, tuple[tuple[bool, int], Element]] = {}
        for run in (order, order[::-1]):
            passed: dict[tuple[str, str | None], tuple[int, Element]] = {}
            for at, element in enumerate(run):
                if element.tag != "label":
                    if control_type(element) != "hidden":
                        passed["id", element.get("id")] = at, element
                        passed["name", element.get("name")] = at, element
                elif key := element.get("for"):
                    by_name = ("id", key) not in passed
                    if match := passed.get(("name" if by_name else "id", key)):
                        rank = by_name, at - match[0]
                        if element not in nearest or rank <= nearest[element][0]:
                            nearest[element] = rank, match[1]
        return _by_control(order, {label: control for label, (_, control) in nearest.items()})


def _by_control(
    order: list[Element], target: dict[Element, Element]
) -> dict[Element, list[Element]]:
    """A label with no usable `for` belongs to the first control inside it."""
    labels: dict[Element, list[Element]] = {}
    for element in order:
        if element.tag != "label" and control_type(element) != "hidden":
            for holder in lineage(element, 4):
                if holder.tag == "label":
                    target.setdefault(holder, element)
    for element in order:
        if element in target:
            labels.setdefault(target[element], []).append(element)
    return labels


def _alt_text(label: Element) -> str:
    image = label.find("img")
    return "" if image is None else squeeze(image.get("alt", ""))
