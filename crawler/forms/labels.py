"""What a person calls each control."""

from crawler.pages.text import Element, squeeze, visible_text


def stated_label(control: Element, labels: dict[str, Element]) -> str:
    label = labels.get(control.get("id", ""))
    if label is not None and (text := visible_text(label)):
        return text
    before = control.getprevious()
    parent = control.getparent()
    text = (parent.text if parent is not None else "") if before is None else before.tail
    said = control.get("aria-label") or squeeze(text or "") or control.get("placeholder")
    return squeeze(said or control.get("title", ""))
